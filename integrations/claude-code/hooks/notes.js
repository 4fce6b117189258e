// Which of the server's notes reach the model.

const maxNews = 20;

/**
 * The server gives these notes only once, in whichever result comes next. That may be one that only the plugin sees.
 */
const news = /is a placeholder\.|\bjob .* has ended/;

/** These advise tools that the model doesn't have here, or tell what the plugin tells in its own words. */
const replaced = [
  /execute_shell_command|create_shell|close_shell|list_active_shells|without shellId|inside: true/,
  /^Answer with send_input_to_shell/,
  /^Command \d+ in \S+ (has ended|is waiting)/,
  /^It got the state of \S+, but not its jobs or open descriptors\.$/,
];

/** @type {string[]} */
let unheard = [];

/**
 * Saves what must not be lost from a result that the model won't see.
 * @param {string[]} notes
 */
export function keepNews(notes = []) {
  unheard = [...unheard, ...notes.filter((note) => news.test(note))].slice(-maxNews);
}

/**
 * Those of the notes that help the model, and the news that has been kept for it.
 * @param {string[]} notes
 */
export function notesToTell(notes = []) {
  const all = new Set([...notes, ...unheard.splice(0)]);
  return [...all].filter((note) => !replaced.some((pattern) => pattern.test(note)));
}
