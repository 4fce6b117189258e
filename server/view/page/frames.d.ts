// What the server sends. ../frames.cpp and ../live_view.cpp make it.

/** The default, an index into the 256 colours, or "#rrggbb". */
type Colour = null | number | string;
/** The effects are letters: bold, faint, italic, underlined and reversed. */
type Run = [text: string, cells: number, foreground: Colour, background: Colour, effects: string];

interface Tab {
  id: string;
  name: string;
  status: 'idle' | 'busy' | 'waiting-for-input' | 'crashed';
}

/** The tab of the shell that is shown. */
interface Shell extends Tab {
  type: string;
  /** user@host, unless it is the server's. */
  machine?: string;
  directory: string;
  /** The command that runs, or else the last one. */
  command: string;
  /** 0 unless a command runs. */
  commandId: number;
  exitCode?: number;
  hidesInput: boolean;
}

interface Frame {
  revision: number;
  shells: Tab[];
  /** The shell that is shown. It is not among `shells` once it has been closed, and is empty if there is none. */
  shellId: string;
  /** Null for a row that is as in the frame before. */
  rows: (Run[] | null)[];
  cursor?: [column: number, row: number];
  fullScreen?: boolean;
  /** These two are for a hidden prompt. There is no `dialog` if the server has none, and no `attach` on Windows. */
  dialog?: 'open' | 'closed';
  attach?: string;
}

type FrameAnswer = Frame | { unchanged: true } | { ended: 'replaced' | 'gone' };

interface Mark {
  commandId: number;
  offset: number;
}

interface ScrollbackPage {
  passages: { command?: string[]; followsGap?: boolean; text: string; ending?: string }[];
  /** Absent if nothing older is kept. */
  start?: Mark;
}
