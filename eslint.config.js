import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/", ".venv/"] },
  js.configs.recommended,
  { files: ["crates/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
