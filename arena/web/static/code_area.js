// A text area for code: it numbers the lines, indents, and marks a line. Undo is the browser's own.
"use strict";

class CodeArea {
  constructor(area) {
    this.area = area;
    this.numbers = area.previousElementSibling;
    // Tab moves on if it brought the focus here, or after Esc. Otherwise it would trap the keyboard.
    let tabLeaves = false;
    area.addEventListener("focus", () => (tabLeaves = true));
    area.addEventListener("click", () => (tabLeaves = false));
    area.addEventListener("scroll", () => (this.numbers.scrollTop = area.scrollTop));
    area.addEventListener("input", () => this.#number(null));
    area.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
      if (event.key === "Enter") this.#breakLine(event);
      if (event.key === "Tab" && !tabLeaves) this.#indent(event);
      else tabLeaves = event.key === "Escape";
    });
  }

  show(text) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.area.scrollTo(0, 0);
    this.#number(null);
  }

  /** Lines count from 1. */
  mark(line) {
    const lines = this.area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    this.#number(line);
    this.area.setSelectionRange(start, start);
    this.area.scrollTop = (line - 0.5) * parseFloat(getComputedStyle(this.area).lineHeight) - this.area.clientHeight / 2;
  }

  #number(marked) {
    const numbers = this.area.value.split("\n").map((_, at) => `${at + 1}\n`);
    const text = (...range) => numbers.slice(...range).join("");
    if (marked) this.numbers.replaceChildren(text(0, marked - 1), element("mark", {}, text(marked - 1, marked)), text(marked));
    else this.numbers.replaceChildren(text());
    this.numbers.scrollTop = this.area.scrollTop;
    this.area.classList.toggle("marked", Boolean(marked));
    this.area.style.setProperty("--line", marked);
  }

  get #step() {
    return /^(\t| {2,4})\S/m.exec(this.area.value.replace(/^ *\*.*/gm, ""))?.[1] ?? "    ";
  }

  #lineStart() {
    return this.area.value.slice(0, this.area.selectionStart).lastIndexOf("\n") + 1;
  }

  /** The only way to change the text that Undo can take back. */
  #type(event, text) {
    event.preventDefault();
    document.execCommand("insertText", false, text);
  }

  #breakLine(event) {
    const before = this.area.value.slice(this.#lineStart(), this.area.selectionStart);
    this.#type(event, `\n${/^\s*/.exec(before)[0]}${/[:{[(]\s*$/.test(before) ? this.#step : ""}`);
  }

  #indent(event) {
    const { area } = this;
    const [step, start, end] = [this.#step, this.#lineStart(), area.selectionEnd];
    if (!event.shiftKey && area.selectionStart === end) return this.#type(event, step);
    const isCaret = area.selectionStart === end;
    const lineEnd = `${area.value}\n`.indexOf("\n", isCaret ? end : end - 1);
    const lines = area.value.slice(start, lineEnd);
    const changed = event.shiftKey ? lines.replace(new RegExp(`^(\t| {1,${step.length}})`, "gm"), "") : lines.replace(/^(?=.)/gm, step);
    if (changed === lines) return event.preventDefault();
    area.setSelectionRange(start, lineEnd);
    this.#type(event, changed);
    const caret = Math.max(start, end + changed.length - lines.length);
    area.setSelectionRange(...(isCaret ? [caret, caret] : [start, start + changed.length]));
  }
}
