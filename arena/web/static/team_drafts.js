// The draft that the editor has open, and its way to the server. Until it is there, this tab keeps it.
"use strict";

class Draft {
  static #SAVE_AFTER_MS = 2000;
  static #ROUTE = "team/editor";
  #timer = null;
  #edits = 0;

  /** `fields` are as the server gives them. A kit or a version has no `id` until it is saved. */
  constructor(fields, onChange) {
    Object.assign(this, { isUnsaved: false, ...fields, trouble: "" });
    Object.defineProperty(this, "onChange", { value: onChange });
    Object.defineProperty(this, "save", { value: inTurn((even) => this.#save(even)) });
    this.#remember();
    if (this.isUnsaved) this.#saveSoon();
  }

  static list = () => api(`${Draft.#ROUTE}/drafts`);

  static delete = ({ id, revision }) => api(`${Draft.#ROUTE}/drafts/${id}`, { method: "DELETE", query: { revision } });

  /** `route` is `kits/LANGUAGE`, `versions/BOT@NUMBER` or `drafts/ID`. */
  static async open(route, onChange) {
    return new Draft({ ...(await api(`${Draft.#ROUTE}/${route}`)), origin: route }, onChange);
  }

  /** What this tab had open before a reload, if it was this team's. */
  static resume(onChange) {
    const kept = JSON.parse(sessionStorage.getItem(`draft of ${session.team.team}`));
    if (!kept) return null;
    return kept.isUnsaved ? new Draft(kept, onChange) : Draft.open(kept.id ? `drafts/${kept.id}` : kept.origin, onChange).catch(() => null);
  }

  get route() {
    return this.id ? `drafts/${this.id}` : this.origin;
  }

  changed() {
    this.#edits++;
    this.isUnsaved = true;
    this.#remember();
    this.#saveSoon();
    this.onChange();
  }

  /** Asks the server to do something with exactly this text. */
  async post(job, query) {
    await this.save(true);
    return api(`${Draft.#ROUTE}/${this.route}/${job}`, { method: "POST", query: [["revision", this.revision], ...query] });
  }

  async delete() {
    if (this.id) await this.save().then(() => Draft.delete(this), () => Draft.delete(this));
    this.isUnsaved = false;
  }

  #remember() {
    if (session.team) sessionStorage.setItem(`draft of ${session.team.team}`, JSON.stringify(this));
  }

  #saveSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      this.save().catch(() => this.#saveSoon());
    }, Draft.#SAVE_AFTER_MS);
  }

  /** `evenUnchanged`, as a teammate may have changed or deleted it. */
  async #save(evenUnchanged) {
    if (!this.isUnsaved && !evenUnchanged) return;
    const { id, revision, name, texts, base } = this;
    const edits = this.#edits;
    try {
      const saved = await api(`${Draft.#ROUTE}/drafts`, { method: "POST", body: JSON.stringify({ id, revision, name, texts, base }) });
      if (id && saved.id !== id) tell("A teammate has changed or deleted that draft meanwhile. Your text is saved as a new one.");
      Object.assign(this, saved, { isUnsaved: this.isUnsaved && edits !== this.#edits, trouble: "" });
      this.#remember();
    } catch (error) {
      this.trouble = error.message;
      throw error;
    } finally {
      this.onChange();
    }
  }
}
