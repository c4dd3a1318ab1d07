// What the page tells its user: notes, trouble, and work that is under way.

import { closeDialogs, element, make, setText, showDialog } from "./dom.js";

/** A note stays for so many ms, and longer for each character. Trouble stays until the next command, or a click. */
const NOTICE_TIME = 3000;
const NOTICE_TIME_PER_CHARACTER = 60;
/** Work that is over sooner is not announced. */
const LEAST_ANNOUNCED_MS = 250;

let noticeTimer = 0;

/**
 * Shows each note in a paragraph of its own for a while, or with none takes the last away.
 * @param {...string} notes
 */
export function notify(...notes) {
  const notice = element("notice");
  notice.replaceChildren(...notes.map((note) => make("p", note)));
  notice.hidden = notes.length === 0;
  notice.classList.remove("trouble");
  notice.onclick = () => notify();
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notify(), NOTICE_TIME + NOTICE_TIME_PER_CHARACTER * notes.join("").length);
}

/**
 * @param {unknown} trouble An error, or its message.
 * @param {...string} remedies
 */
export function notifyTrouble(trouble, ...remedies) {
  // A dialog would cover it.
  closeDialogs();
  notify(trouble instanceof Error ? trouble.message : String(trouble), ...remedies);
  element("notice").classList.add("trouble");
  clearTimeout(noticeTimer);
}

/** @type {import("./viewer.js").Messenger} */
export const messenger = {
  tell: notify,
  tellTrouble: notifyTrouble,

  clearTrouble() {
    if (element("notice").classList.contains("trouble")) notify();
  },

  askForRule(sentence) {
    notifyTrouble(sentence, "If it has a .rule file, drop that on this page, or choose it with Open.");
  },

  async confirm(question) {
    setText("question", question);
    return (await showDialog("consent")) === "agree";
  },

  announce(work, cancel) {
    const timer = setTimeout(() => {
      closeDialogs();
      setText("work", work);
      element("cancel").onclick = cancel;
      element("working").hidden = false;
    }, LEAST_ANNOUNCED_MS);
    return () => {
      clearTimeout(timer);
      if (element("cancel").onclick === cancel) element("working").hidden = true;
    };
  },
};
