// Compiles each file of a folder with Tint and with wgpu, which is Deno's own WebGPU, and prints what they refuse.

// deno-lint-ignore no-import-prefix
import { create } from "npm:webgpu@0.6.2";

async function refusals(name: string, gpu: GPU, folder: string): Promise<number> {
  const adapter: GPUAdapter | null = await gpu.requestAdapter();
  if (adapter === null) throw new Error(`${name} has no adapter`);
  const wanted = /clip-distances|dual-source|formats-tier|primitive-index/;
  const requiredFeatures = [...adapter.features].filter((it: string): boolean => wanted.test(it)) as GPUFeatureName[];
  const device: GPUDevice = await adapter.requestDevice({ requiredFeatures });

  let count = 0;
  for (const file of Deno.readDirSync(folder)) {
    device.pushErrorScope("validation");
    device.createShaderModule({ code: Deno.readTextFileSync(`${folder}/${file.name}`) });
    const error: GPUError | null = await device.popErrorScope();
    if (error !== null) {
      console.log(`${name} refuses ${file.name}: ${error.message}`);
      count += 1;
    }
  }
  return count;
}

const tint: GPU = create(["backend=null"]);
Deno.exit(Math.min(1, await refusals("Tint", tint, Deno.args[0]) + await refusals("wgpu", navigator.gpu, Deno.args[0])));
