import js from "@eslint/js";
import globals from "globals";

/** One idea a line. */
const readability = {
  eqeqeq: "error",
  "no-multi-assign": "error",
  "no-nested-ternary": "error",
  "no-sequences": ["error", { allowInParentheses: false }],
  "no-unused-expressions": "error",
  "one-var": ["error", "never"],
  "prefer-const": "error",
  "no-restricted-syntax": [
    "error",
    {
      selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
      message: "Declare one name at a time.",
    },
    {
      selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
      message: "Assign one name at a time.",
    },
  ],
};

export default [
  { ignores: ["target/", "dist/", "fuzz/", ".venv/"] },
  js.configs.recommended,
  { rules: readability },
  { files: ["web/*/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**", "bench/**", "docs/**", "web/build-site.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
