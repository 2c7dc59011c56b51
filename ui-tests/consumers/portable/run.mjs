// node run.mjs MODULE TICKS: prints what the `native` example does, from the `wasm` example.
import { readFileSync } from "node:fs";

const [module, ticks] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const checksum = BigInt.asUintN(64, instance.exports.checksum_after(Number(ticks)));
console.log(checksum.toString(16).padStart(16, "0"));
