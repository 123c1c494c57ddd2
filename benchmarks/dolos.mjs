// Prints Dolos's scores for every pair. Run in a folder where @dodona/dolos-lib is installed:
// node --input-type=module - OPTIONS_AS_JSON STUB FILE... < dolos.mjs
import { Dolos } from "@dodona/dolos-lib";

const [options, stub, ...files] = process.argv.slice(2);
const report = await new Dolos({ language: "python", ...JSON.parse(options) }).analyzePaths(files, stub);
const rows = report.allPairs().map((pair) => [
  pair.leftFile.path,
  pair.rightFile.path,
  { similarity: pair.similarity, overlap: pair.overlap, longest: pair.longest },
]);
console.log(JSON.stringify(rows));
