// List the files that were chosen or dropped, by their paths.

/** @typedef {Map<string, File>} FilesByPath */

/**
 * Return the files of a file input, which may have selected a directory.
 * @param {HTMLInputElement} input
 * @returns {FilesByPath}
 */
export function listChosenFiles(input) {
  return new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
}

/**
 * Return the dropped files, with those below any dropped directory. Call it during the drop event.
 * @param {DataTransfer} transfer
 * @returns {Promise<FilesByPath>}
 */
export async function listDroppedFiles(transfer) {
  const listings = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return listEntry(entry);
    return file ? [/** @type {[string, File]} */ ([file.name, file])] : [];
  });
  return new Map((await Promise.all(listings)).flat());
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function listEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject)); // at most 100
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(listEntry))).flat());
  }
}
