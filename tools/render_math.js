// Read a JSON list of {source, isDisplay} from the standard input, and write a list of {html} or {error}.

import { json } from "node:stream/consumers";
import katex from "katex";

const results = (await json(process.stdin)).map(({ source, isDisplay }) => {
  try {
    return { html: katex.renderToString(source, { displayMode: isDisplay, strict: "ignore" }) };
  } catch (error) {
    return { error: error.message };
  }
});
process.stdout.write(JSON.stringify(results));
