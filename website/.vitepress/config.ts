import {execSync} from 'node:child_process';
import {join} from 'node:path';
import {defineConfig} from 'vitepress';
import {ROOT, stagePages} from './pages.js';
import {createSidebar} from './sidebar.js';

const srcDir = join(ROOT, 'out/website-pages');
const pages = stagePages(srcDir);
const locate = (find: RegExp, path: string) => ({find, replacement: join(ROOT, path)});

/** GitHub's rule, so that a link to a heading works in both places. */
const slugify = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

export default defineConfig({
  title: 'luma-convex',
  description: 'Approximate convex decomposition on the GPU',
  lang: 'en-GB',
  srcDir,
  outDir: join(ROOT, 'out/website'),
  cacheDir: join(ROOT, 'out/website-cache'),
  // The manual names the addresses that its own commands serve.
  ignoreDeadLinks: 'localhostLinks',
  transformHead: ({siteData}) => [['link', {rel: 'icon', href: `${siteData.base}icon.svg`}]],
  markdown: {
    anchor: {slugify},
    config(markdown) {
      // Otherwise Vue takes braces in code for a template.
      markdown.renderer.rules.code_inline = (tokens, index) =>
        `<code v-pre>${markdown.utils.escapeHtml(tokens[index].content)}</code>`;
    }
  },
  themeConfig: {
    logo: {src: '/icon.svg', alt: ''},
    nav: [
      {text: 'Playground', link: '/'},
      {text: 'Manual', link: '/docs/', activeMatch: '^/docs/(?!performance)'},
      {text: 'Examples', link: '/examples/', activeMatch: '^/examples/'},
      {text: 'Performance', link: '/docs/performance'}
    ],
    sidebar: createSidebar(pages),
    outline: [2, 3],
    search: {
      provider: 'local',
      options: {detailedView: true, miniSearch: {searchOptions: {combineWith: 'AND'}}}
    }
  },
  vite: {
    publicDir: join(ROOT, 'website/public'),
    resolve: {
      alias: [
        locate(/^luma-convex$/, 'modules/index.ts'),
        locate(/^luma-convex\/io$/, 'modules/io/src/index.ts')
      ]
    },
    plugins: [
      {
        name: 'playground',
        // It runs only in a browser, so the server's bundle is spared it.
        resolveId: (id, _, {ssr}) =>
          id === 'playground'
            ? {id: join(ROOT, 'website/playground/playground.tsx'), external: Boolean(ssr)}
            : null
      }
    ],
    esbuild: {jsx: 'automatic', jsxImportSource: 'vue'},
    worker: {format: 'es'},
    // Rapier's WebAssembly is one large chunk, which loads only for a drop test.
    build: {target: 'es2022', chunkSizeWarningLimit: 6000}
  },
  buildEnd({outDir}) {
    const command = `npm run --silent examples:build -- "--outdir=${join(outDir, 'live')}"`;
    execSync(command, {cwd: ROOT, stdio: 'pipe'});
  }
});
