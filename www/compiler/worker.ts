// The Web Worker in which the compiler runs, so that typing never waits for it.
import { load } from "../api/explore";
import { Service, type Reply, type Request } from "./service";

const ready = load().then((explorer) => new Service(explorer));

async function answer({ id, method, args }: Request): Promise<Reply> {
  try {
    const service = await ready;
    return { id, value: await Reflect.apply(service[method], service, args) };
  } catch (error) {
    return { id, crash: String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<Request>) => self.postMessage(await answer(data));
