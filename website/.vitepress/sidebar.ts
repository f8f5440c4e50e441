import type {DefaultTheme} from 'vitepress';
import type {Page} from './pages.js';

const START = ['index', 'decompose', 'command', 'io', 'engines', 'devices'];
const INSIDE = ['performance', 'algorithm', 'architecture'];

/** Every page of docs/ is listed: one that no other group claims is a guide. */
export function createSidebar(pages: Page[]): DefaultTheme.SidebarItem[] {
  const within = (prefix: string): Page[] => pages.filter(({path}) => path.startsWith(prefix));
  const pick = (names: string[]): Page[] => names.flatMap(name => within(`docs/${name}.md`));
  const [start, inside, operations] = [pick(START), pick(INSIDE), within('docs/gpu-')];
  const claimed = new Set([...start, ...inside, ...operations]);
  const groups = {
    'Start here': start,
    Guides: within('docs/').filter(page => !claimed.has(page)),
    Inside: inside,
    Examples: within('examples/'),
    Operations: operations.toSorted((a, b) => a.title.localeCompare(b.title))
  };
  return Object.entries(groups).map(([text, members]) => ({
    text,
    collapsed: false,
    items: members.map(({path, title}) => ({
      text: path.endsWith('/index.md') ? 'Overview' : title,
      link: `/${path.replace(/(\bindex)?\.md$/, '')}`
    }))
  }));
}
