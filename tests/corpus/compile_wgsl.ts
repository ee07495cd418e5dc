// Compiles each file of a folder with Tint, and prints what it refuses.

// deno-lint-ignore no-import-prefix
import { create } from "npm:webgpu@0.6.2";

const gpu: GPU = create(["backend=null"]);
const adapter: GPUAdapter | null = await gpu.requestAdapter();
if (adapter === null) throw new Error("Dawn has no adapter");
const wanted = /clip-distances|dual-source|formats-tier|primitive-index/;
const requiredFeatures = [...adapter.features].filter((it: string): boolean => wanted.test(it)) as GPUFeatureName[];
const device: GPUDevice = await adapter.requestDevice({ requiredFeatures });

let status = 0;
for (const file of Deno.readDirSync(Deno.args[0])) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code: Deno.readTextFileSync(`${Deno.args[0]}/${file.name}`) });
  const error: GPUError | null = await device.popErrorScope();
  if (error !== null) {
    console.log(`Tint refuses ${file.name}: ${error.message}`);
    status = 1;
  }
}
Deno.exit(status);
