import { build } from "esbuild";

await build({
  entryPoints: { canvas: "src/main.tsx" },
  outdir: process.argv[2] ?? "../static/flows/canvas",
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "linked",
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "warning",
});
