// Labelled native controls, which work by keyboard and touch as they are.
import type {VNode} from 'vue';

type Field<Value> = {label: string; value: Value; set: (value: Value) => void};

const getInput = (event: Event): HTMLInputElement => event.target as HTMLInputElement;

export function slider<Value>(
  {label, value, set}: Field<Value>,
  stops: Value[],
  show: (value: Value) => string
): VNode {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={show(value)}
        max={stops.length - 1}
        value={stops.indexOf(value)}
        onInput={event => set(stops[getInput(event).valueAsNumber])}
      />
      <span class="value">{show(value)}</span>
    </label>
  );
}

export function select<Value>(
  {label, value, set}: Field<Value>,
  choices: [Value, string][]
): VNode {
  return (
    <label class="select">
      <span>{label}</span>
      <select
        aria-label={label}
        value={choices.findIndex(([choice]) => choice === value)}
        onChange={event => set(choices[Number(getInput(event).value)][0])}
      >
        {choices.map(([, text], index) => (
          <option value={index}>{text}</option>
        ))}
      </select>
    </label>
  );
}

export function checkbox({label, value, set}: Field<boolean>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={event => set(getInput(event).checked)} />
      {label}
    </label>
  );
}

/** A field for one property of a reactive object. */
export function bind<Owner, Key extends keyof Owner>(
  label: string,
  owner: Owner,
  key: Key
): Field<Owner[Key]> {
  return {label, value: owner[key], set: value => Object.assign(owner as object, {[key]: value})};
}

export const listChoices = <Key extends string>(labels: Record<Key, string>) =>
  Object.entries(labels) as [Key, string][];
