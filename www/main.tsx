import { render } from "preact";
import { Desk } from "./page/desk";
import { Page } from "./page/Page";
import "./styles/page.css";

const desk = new Desk();
await desk.start();
render(<Page desk={desk} />, document.querySelector("main") ?? document.body);

if (import.meta.env.PROD && "serviceWorker" in navigator) {
  // Saving the rest for offline use waits for the compiler, so that the two downloads do not compete.
  desk.playground.targets.subscribe((loaded) => {
    if (loaded) navigator.serviceWorker.register("service-worker.js").catch(console.warn);
  });
}
