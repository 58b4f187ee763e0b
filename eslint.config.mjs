import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of src/, in the order that data flows. Each imports only from those before it. */
const LAYERS = [
  'model',
  'workspace',
  'query',
  'index',
  'syntax',
  'deployment',
  'heuristics',
  'flow',
  'callgraph',
  'libraries',
  'chains',
  'rules',
  'scan',
  'notes',
  'records',
  'reports',
];
/** The faces import no other face, except that the extension speaks the panel's protocol. */
const FACES = { cli: ['extension', 'panel'], panel: ['cli', 'extension'], extension: ['cli'] };

/** Packages that one place alone may import. */
const OWNED_PACKAGES = [
  { regex: '^vscode$', owner: 'extension' },
  { regex: '^(typescript$|@typescript-eslint)', owner: 'syntax' },
  { regex: '^@?ts-morph', owner: 'scan/declared-types' },
];

/** What a library does is a field of its declaration. These find code that asks for one by name. */
const LIBRARY =
  ":matches([name='library'], [property.name='library'], [property.name='name'][object.property.name='library'], [property.name='name'][object.name='library'])";
const NAMES_A_LIBRARY = [
  `BinaryExpression[operator=/^[!=]==?$/][right.type='Literal'] > ${LIBRARY}.left`,
  `SwitchStatement > ${LIBRARY}.discriminant`,
  `MemberExpression[computed=true][object.name=/^[A-Z_]+$/] > ${LIBRARY}.property`,
  `CallExpression:matches([callee.object.name=/^[A-Z_]+$/], [callee.object.type=/^(ArrayExpression|Literal)$/]) > ${LIBRARY}.arguments`,
].map((selector) => ({ selector, message: 'Only src/libraries knows a library by name. Add a field to its declaration.' }));

const SEARCHES_TEXT = {
  selector:
    "CallExpression > MemberExpression.callee[property.name=/^(search|text|code)$/]:matches([object.name=/^(flow|sources)$/], [object.property.name='flow'])",
  message: 'Only src/index searches text. Add a named search there.',
};

function boundaries(place) {
  const [folder] = place.split('/');
  const later = FACES[folder] ?? [...LAYERS.slice(LAYERS.indexOf(folder) + 1), ...Object.keys(FACES)];
  const patterns = [
    {
      regex: `^(\\.\\.\\x2f)+(${later.join('|')})(\\x2f|$)`,
      message: `${folder}/ imports only from the folders above it in docs/architecture.md.`,
    },
    ...(folder === 'flow' ? [] : [{ regex: '^(\\.\\.\\x2f)+flow\\x2f', message: 'flow/index.ts is the whole API of flow/.' }]),
    ...OWNED_PACKAGES.filter(({ owner }) => owner !== place).map(({ regex, owner }) => ({
      regex,
      message: `Only src/${owner} imports this.`,
    })),
  ];
  const lazyImports = patterns.map(({ regex, message }) => ({
    selector: `:matches(CallExpression[callee.name='require'], ImportExpression) > Literal[value=/${regex}/]`,
    message,
  }));
  return {
    files: [`src/${place}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-syntax': [
        'error',
        ...lazyImports,
        ...(folder === 'libraries' ? [] : NAMES_A_LIBRARY),
        ...(folder === 'index' ? [] : [SEARCHES_TEXT]),
      ],
    },
  };
}

export default defineConfig(
  { ignores: ['dist/', '.vscode-test/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      // A `require` inside a function is how synchronous code keeps a large package out of start-up.
      '@typescript-eslint/no-require-imports': 'off',
    },
  },
  {
    files: ['src/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  [...LAYERS, ...Object.keys(FACES), 'scan/declared-types'].map(boundaries),
);
