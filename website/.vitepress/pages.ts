// Gathers the site's Markdown in one folder: the README, docs/, and pages made from examples/.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync
} from 'node:fs';
import {dirname, join, posix} from 'node:path';
import {fileURLToPath} from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** `path` is within the site, and ends in `.md`. */
export type Page = {path: string; title: string; text: string};

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const list = (path: string, recursive = false): string[] =>
  readdirSync(join(ROOT, path), {recursive, encoding: 'utf8'})
    .map(name => posix.join(path, name.replaceAll('\\', '/')))
    .sort();

const isExample = (path: string): boolean =>
  posix.dirname(path) === 'examples' && existsSync(join(ROOT, path, 'index.html'));

function createPage(path: string, text: string): Page {
  return {path, text, title: text.match(/^# (.*)/m)?.[1].replaceAll('`', '') ?? path};
}

function quoteFile(path: string): string {
  const language = path.endsWith('.ts') ? 'ts' : 'txt';
  return `\`\`\`\`${language} [${posix.basename(path)}]\n${read(path)}\`\`\`\`\n`;
}

/** Shows a file, or the TypeScript in a folder. */
function quoteSource(path: string, isFolder: boolean): string {
  const files = isFolder ? list(path).filter(file => file.endsWith('.ts')) : [path];
  files.sort((a, b) => Number(b.endsWith('/main.ts')) - Number(a.endsWith('/main.ts')));
  return `::: code-group\n${files.map(quoteFile).join('\n')}:::\n`;
}

function createExamplePages(): Page[] {
  const examples = list('examples')
    .filter(isExample)
    .map(path => {
      const html = read(`${path}/index.html`);
      const [title, summary] = [/<h1>(.*?)<\/h1>/s, /<p>(.*?)<\/p>/s].map(pattern =>
        (html.match(pattern)?.[1] ?? '').replace(/\s+/g, ' ').trim()
      );
      const name = posix.basename(path);
      const frame = `<iframe class="example ${name}" title="The example" src="../live/${name}/index.html"></iframe>`;
      const parts = [
        '---\naside: false\nsearch: false\n---',
        `# ${title}`,
        summary,
        frame,
        '## Source'
      ];
      const page = createPage(`${path}.md`, [...parts, quoteSource(path, true)].join('\n\n'));
      return {page, entry: `## [${title}](${name}.md)\n\n${summary}`};
    });
  const entries = examples.map(({entry}) => entry);
  const lead = '# Live examples\n\nEach runs in the page, and needs a browser with WebGPU.';
  return [
    createPage('examples/index.md', [lead, ...entries].join('\n\n')),
    ...examples.map(({page}) => page)
  ];
}

/** Copies a file of the manual. Source that it links to gets a page, which is put in `sources`. */
function createManualPage(file: string, sources: Map<string, Page>): Page {
  function place(path: string): string {
    if (path === 'README.md') return 'docs/index.md';
    if (path === 'examples') return 'examples/index.md';
    if (isExample(path)) return `${path}.md`;
    if (path.startsWith('docs/')) return path;
    const page = `source/${path.replace(/\W/g, '-')}.md`;
    const source = quoteSource(path, statSync(join(ROOT, path)).isDirectory());
    sources.set(page, createPage(page, `---\nsearch: false\n---\n\n# ${path}\n\n${source}`));
    return page;
  }
  const path = place(file);
  const text = read(file).replace(/(?<=\]\()(?!https?:)[^)#\s]+/g, link => {
    const linked = posix.join(posix.dirname(file), link).replace(/\/$/, '');
    if (!existsSync(join(ROOT, linked))) return link;
    return `./${posix.relative(posix.dirname(path), place(linked))}`;
  });
  return createPage(path, text);
}

export function stagePages(folder: string): Page[] {
  const sources = new Map<string, Page>();
  const manual = ['README.md', ...list('docs', true)]
    .filter(file => file.endsWith('.md'))
    .map(file => createManualPage(file, sources));
  const front = createPage('index.md', read('website/index.md'));
  const pages = [front, ...manual, ...createExamplePages(), ...sources.values()];
  rmSync(folder, {recursive: true, force: true});
  cpSync(join(ROOT, 'docs'), join(folder, 'docs'), {recursive: true});
  for (const {path, text} of pages) {
    mkdirSync(dirname(join(folder, path)), {recursive: true});
    writeFileSync(join(folder, path), text);
  }
  return pages;
}
