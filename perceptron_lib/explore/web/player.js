// Shows the frames that Python draws, and passes on the user's input. No mathematics is done in JavaScript.

/** @import { Done, Frame, Patch, PlayRange, Preview, Request, Response, Send, View } from "./protocol" */

import { createElement, downloadFile } from "./dom.js";
import { FrameCache } from "./frame-cache.js";
import { Keyboard } from "./keyboard.js";
import { Playback } from "./playback.js";
import { PointTable } from "./point-table.js";
import { RequestQueue } from "./request-queue.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";

/** A figure's player. The host passes Python's responses to `receive`. It emits "change" and "done" events. */
export class Player extends EventTarget {
  cache = new FrameCache();
  toolbar = new Toolbar();
  stage = new Stage((type, position) => this.#postEdit({ type, ...position }));
  /** @type {Frame | undefined} */
  shownFrame;
  /** @type {Preview | undefined} Shown in place of the view while a control is ahead of Python. */
  preview;
  /** @type {() => Preview | undefined} Called for each new view. */
  choosePreview = () => undefined;
  #table = new PointTable((request) => this.#postEdit(request));
  #caption = createElement("span", { className: "pl-sentence" });
  #hint = createElement("span", { className: "pl-hint" });
  #error = createElement("p", { className: "pl-error", role: "alert" });
  #keyboard;
  #send;

  /**
   * @param {HTMLElement} element
   * @param {Send} send
   * @param {View} opening The view to show until Python responds.
   * @param {(range: PlayRange) => void} [onPlay]
   */
  constructor(element, send, opening, onPlay = () => {}) {
    super();
    this.element = element;
    this.view = opening;
    this.#send = send;
    this.queue = new RequestQueue(send);
    this.playback = new Playback(this, onPlay);
    this.#keyboard = new Keyboard(this);
    Object.assign(element, { tabIndex: 0, role: "group", ariaLabel: "Interactive figure" });
    element.classList.add("pl-player");
    element.replaceChildren(
      this.stage.element,
      this.toolbar.element,
      createElement("p", { className: "pl-words" }, this.#caption, " ", this.#hint, this.#keyboard.element),
      this.#error,
      this.#table.element,
    );
    this.#attachHandlers();
    this.#handleView({ ...opening, cause: undefined });
  }

  // Requests

  /**
   * Queue `request` behind those that were posted earlier.
   * @param {Request} request
   */
  post(request) {
    if (["reset", "restore", "restore-edits"].includes(request.type)) this.playback.setTarget(null);
    this.queue.post(request);
    if (this.queue.hasPendingChange) this.dispatchEvent(new Event("change"));
  }

  /**
   * Send `request`, which must not change the state, without queueing it.
   * @param {Request} request
   */
  sendImmediately(request) {
    this.#send({ ...request, from: this.queue.id });
  }

  /** @param {Request} request */
  #postEdit(request) {
    this.playback.pause();
    this.post(request);
  }

  #attachHandlers() {
    const { toolbar, playback } = this;
    toolbar.play.onclick = () => playback.togglePlaying();
    toolbar.back.onclick = () => playback.stepBy(-1);
    toolbar.forward.onclick = () => playback.stepBy(1);
    toolbar.stepSlider.oninput = () => playback.seekStep(Number(toolbar.stepSlider.value));
    toolbar.speed.onchange = () => playback.target !== null && playback.playTo(playback.target);
    toolbar.reset.onclick = () => this.post({ type: "reset" });
    toolbar.download.onchange = () => {
      this.#postEdit({ type: "save", suffix: toolbar.download.value });
      toolbar.showDownloadStatus("Saving…");
    };
    toolbar.table.onclick = () => {
      this.#table.element.hidden = this.#table.isOpen;
      toolbar.table.ariaExpanded = String(this.#table.isOpen);
      if (this.#table.isOpen) this.#postEdit({ type: "table" });
    };
    // JupyterLab would move the focus to the cell, where Space and the arrows have other meanings.
    this.stage.element.onmousedown = (event) => {
      event.preventDefault();
      this.#keyboard.stopEditing();
      this.element.focus({ preventScroll: true });
    };
  }

  // Display

  /** Show the preview if there is one, and otherwise the frame at the playback position once it is cached. */
  render() {
    const { stepSlider } = this.toolbar;
    stepSlider.max = String((this.preview ?? this.view).last);
    stepSlider.value = String(Math.round((this.preview?.frame.index ?? this.playback.position) / this.view.tween));
    const frame = this.preview?.frame ?? this.cache.getFrame(this.playback.position);
    if (frame) this.#showFrame(frame);
  }

  /** @param {Frame} frame */
  #showFrame(frame) {
    if (frame === this.shownFrame) return;
    this.shownFrame = frame;
    this.stage.paintFrame(frame);
    if (this.#caption.textContent !== frame.sentence) this.#caption.textContent = frame.sentence;
    this.#hint.textContent = frame.hint;
    this.element.dataset.frame = String(frame.index);
  }

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    this.toolbar.showPlaying(isPlaying);
    this.#caption.ariaLive = isPlaying ? "off" : "polite";
  }

  /** Scroll into view and play from the start, as soon as the element is in the document. */
  #autoplay() {
    if (!this.element.isConnected) return void requestAnimationFrame(() => this.#autoplay());
    this.element.closest(".pl-explorer")?.scrollIntoView({ block: "center" });
    this.element.focus({ preventScroll: true });
    this.playback.setPosition(0);
    this.playback.setTarget(this.playback.lastIndex);
  }

  // Responses

  /**
   * @param {Response} response
   * @param {BlobPart[]} [buffers]
   */
  receive(response, buffers = []) {
    // A patch of a view that this player never received is dropped. The response to "hello" will be complete.
    if ("base" in response && (response.base ?? this.view.serial) !== this.view.serial) return;
    switch (response.type) {
      case "view":
        return this.#handleView(response);
      case "frame":
        if (response.version === this.view.version) this.cache.addFrame(this.cache.expandPatch(response.frame));
        return;
      case "preview":
        return this.cache.addPreview({ ...response, frame: this.cache.expandPatch(response.frame) });
      case "progress":
        if (this.toolbar.download.disabled) {
          this.toolbar.showDownloadStatus(`Saving ${Math.round(100 * response.fraction)}%`);
        }
        return;
      case "file":
        if (response.to === this.queue.id) downloadFile(response.name, buffers);
        return;
      case "error":
        this.#error.textContent = response.error;
        return;
      case "done":
        if (response.to === this.queue.id) this.#handleDone(response);
        else if (!response.error) this.#refineDraft(); // the sender may not be a player
        return;
      case "play":
        return this.#autoplay();
    }
  }

  /** @param {View<Patch>} response */
  #handleView(response) {
    const hasNewAnimation = response.version !== this.view.version;
    this.view = { ...response, frame: this.cache.expandPatch(response.frame) };
    const { view, element } = this;
    this.cache.setView(view);
    if (hasNewAnimation) this.playback.forgetRequests();
    this.preview = this.choosePreview();
    element.classList.toggle("pl-static", view.last === 0 && !view.isDraft);
    element.classList.toggle("pl-draft", view.isDraft);
    element.classList.toggle("pl-editable", view.isEditable);
    element.ariaDescription = view.isEditable ? "Press Enter to select a point, or open the table." : null;
    this.#updatePlayback(hasNewAnimation);
    this.render();
    if (view.cause && view.cause.type !== "hello") {
      this.#error.textContent = "";
      this.dispatchEvent(new Event("change"));
    }
    if (this.#table.isOpen) this.post({ type: "table" });
  }

  /**
   * Move the playback position to the new view's frame, unless the user has moved on since it was requested.
   * @param {boolean} hasNewAnimation
   */
  #updatePlayback(hasNewAnimation) {
    const { playback, view } = this;
    const hasLaterSeek = this.queue.some(({ type }, index) => index > 0 && type === "seek");
    const isOwnSeek = view.cause?.type === "seek" && view.cause.from === this.queue.id;
    if ((isOwnSeek || view.cause?.type === "hello") && (playback.isPlaying || hasLaterSeek)) {
      if (playback.target !== null) playback.setTarget(Math.min(playback.target, playback.lastIndex));
      else if (isOwnSeek && !this.cache.getFrame(playback.position)) this.#showFrame(view.frame);
    } else if (hasNewAnimation && playback.isPlaying && playback.position < playback.lastIndex) {
      playback.setTarget(playback.lastIndex); // a control changed during playback, which continues
    } else {
      playback.setTarget(null);
      playback.position = view.frame.index;
    }
  }

  /** @param {Done} done */
  #handleDone(done) {
    const { of: requestType, error, selection, table } = done;
    if (error) this.playback.setTarget(null);
    if (error || requestType === "save") this.#error.textContent = error ?? "";
    if (requestType === "frames") return this.playback.finishRequest();
    if (requestType === "prefetch") return;
    if (requestType === "save") this.toolbar.showDownloadStatus();
    if (selection !== undefined) this.#keyboard.showSelection(selection);
    // An older table would briefly undo an edit that is still queued.
    if (table && !this.queue.some(({ type }) => type === "edit")) this.#table.update(table);
    this.queue.advance();
    if (error && requestType === "edit") this.post({ type: "table" });
    else if (!error) this.#refineDraft();
    this.dispatchEvent(new CustomEvent("done", { detail: done }));
  }

  #refineDraft() {
    if (this.view.isDraft && this.queue.isEmpty) this.post({ type: "refine" });
  }
}
