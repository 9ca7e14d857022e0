// Send the files to perceptron_lib/worker/report.py, which makes the report.

/** @import { FilesByPath } from "./files.js" */

import { SITE_URL } from "../page.js";
import { getPython } from "../python.js";

/**
 * @typedef {{id: string, questions: Record<string, object>}} Catalogue
 *
 * @typedef {object} Report
 * @property {number} studentCount
 * @property {string} view An HTML fragment with no text from any student's file.
 * @property {string} html
 * @property {string} csv
 * @property {[path: string, reason: string][]} skipped
 * @property {string[]} warnings
 */

/**
 * Return the report on `files`, or reject with an error whose message is for the teacher.
 * @param {FilesByPath} files
 * @param {Catalogue} catalogue
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export async function requestReport(files, catalogue, onProgress, signal) {
  /**
   * @param {string} name
   * @param {Record<string, unknown>} keywords
   */
  async function callWorker(name, keywords) {
    signal.throwIfAborted();
    const result = await getPython().call(`report.${name}`, keywords, { timeout: Infinity, signal });
    if (result.error) throw new Error(result.error);
    return result;
  }

  /** @param {string | undefined} path */
  const readBytes = (path = "") =>
    files
      .get(path)
      ?.arrayBuffer()
      .then(
        (buffer) => new Uint8Array(buffer),
        () => null, // the file was moved or changed after it was chosen
      );

  /** @type {{paths: string[]}} */
  const { paths } = await callWorker("start_report", {
    course_id: catalogue.id,
    subjects: Object.keys(catalogue.questions),
    files: [...files].map(([path, { size }]) => [path, size]),
  });
  let nextContent = readBytes(paths[0]);
  for (const [index, path] of paths.entries()) {
    if (paths.length > 1) onProgress(index / paths.length);
    const content = await nextContent;
    nextContent = readBytes(paths[index + 1]); // the disk reads while Python parses
    await callWorker("add_file", { path, content });
  }
  return callWorker("finish_report", { catalogue, site_url: SITE_URL.href });
}
