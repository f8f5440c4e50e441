// Downloads, and the command or code that gives the same.
import {reactive, type VNode} from 'vue';
import {FORMATS, type Format} from '../formats.js';
import type {Session} from '../session.js';
import {writeCode, writeCommand} from '../snippets.js';
import {bind, select} from './fields.js';

function save(file?: File): void {
  if (!file) return;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), {href, download: file.name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function createExportPanel(session: Session): () => VNode {
  const state = reactive({format: 'obj' as Format, copied: '', reply: ''});
  const formats = Object.entries(FORMATS).map(
    ([name, {label}]) => [name, label] as [Format, string]
  );

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      Object.assign(state, {copied: text, reply: 'Copied'});
    } catch {
      Object.assign(state, {copied: text, reply: 'The browser refused: select the text'});
    }
  }

  const snippet = (name: string, text: string): VNode => (
    <div class="snippet">
      <div class="row">
        <h2>As {name === 'code' ? name : `a ${name}`}</h2>
        <span class="note end" aria-live="polite">
          {state.copied === text ? state.reply : ''}
        </span>
        <button type="button" onClick={() => copy(text)}>
          Copy {name}
        </button>
      </div>
      <pre>{text}</pre>
    </div>
  );

  return () => {
    const {mesh, sample, outcome} = session.state;
    const fileName = mesh?.fileName ?? 'mesh.obj';
    // Hulls of earlier settings would not match the command.
    const isCurrent = JSON.stringify(outcome?.settings) === JSON.stringify(session.settings);
    return (
      <section class="export" aria-label="Export">
        <div>
          <h2 class="tall">Take the hulls</h2>
          <div class="row">
            {select(bind('Format', state, 'format'), formats)}
            <button
              type="button"
              class="primary"
              disabled={!isCurrent}
              onClick={async () => save(await session.write(state.format))}
            >
              Download
            </button>
            {sample && (
              <button type="button" onClick={() => save(sample.file)}>
                Save {sample.file.name}
              </button>
            )}
          </div>
          {snippet('command', writeCommand(fileName, session.settings, state.format))}
        </div>
        {snippet('code', writeCode(fileName, session.settings))}
      </section>
    );
  };
}
