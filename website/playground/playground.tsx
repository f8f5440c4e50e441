import {defineComponent, onUnmounted, ref} from 'vue';
import {Session} from './session.js';
import {dropPanel, meshPanel, settingsPanel, viewPanel} from './ui/controls.js';
import {createExportPanel} from './ui/export.js';
import {figures} from './ui/figures.js';
import {createViewport} from './ui/viewport.js';
import {Stage} from './view/stage.js';
import './ui/layout.css';
import './ui/fields.css';

export default defineComponent(() => {
  const session = new Session();
  const stage = new Stage(session);
  const viewport = createViewport(session, stage);
  const exportPanel = createExportPanel(session);
  session.open('Mug');

  // The whole window takes a drop, or a near miss would leave the page for the file.
  const isDragging = ref(false);
  const listeners = new AbortController();
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isDragging.value = event.type === 'dragover';
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop' && files.length) session.open(files);
  }
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    window.addEventListener(type, onDrag, {signal: listeners.signal});
  }
  onUnmounted(() => {
    listeners.abort();
    stage.destroy();
    session.destroy();
  });

  return () => (
    <div class={['playground', {dragging: isDragging.value}]}>
      {viewport()}
      <div class="controls">
        {meshPanel(session)}
        {settingsPanel(session)}
        {viewPanel(stage)}
        {dropPanel(stage, session)}
      </div>
      {figures(session)}
      {exportPanel()}
    </div>
  );
});
