// The part of Claude Code's API for mods that the plugin uses, as of 2.1.358.

declare module 'claude-code' {
  export interface Timer {
    cancel(): void;
  }

  export interface ToolCall {
    tool: string;
    tool_use_id?: string;
    /** Absent for the main agent. */
    agentId?: string;
    [argument: string]: unknown;
  }

  export interface BashCall extends ToolCall {
    command: string;
    timeout?: number;
    run_in_background?: boolean;
  }

  export interface BashResult {
    stdout: string;
    stderr: string;
    interrupted: boolean;
    backgroundTaskId?: string;
  }

  /** The model gets `deny` as the call's error, and `context` after its result. */
  export type Answer<Result = BashResult | string> =
    { deny: string; result?: undefined } | { result: Result; context?: readonly string[]; deny?: undefined };

  export interface Check {
    tool: string;
    input: Record<string, unknown>;
    /** The most permissive decision that the user's organisation allows. */
    ceiling?: Verdict['decision'];
  }

  /** `rule`, `hook` and `plugin` name what has decided. */
  export interface Verdict {
    decision: 'allow' | 'ask' | 'deny';
    reason?: string;
    rule?: string;
    hook?: string;
    plugin?: string;
  }

  export interface PaneEvent {
    props: { scroll: { bodyRows: number } };
  }

  export interface McpResult {
    content: { text?: string }[];
    isError?: boolean;
    structuredContent?: any;
  }

  export interface Elements {
    Box(props: { flexDirection?: 'column'; gap?: number; children: unknown[] }): unknown;
    Button(props: { label: string; variant: 'primary' | 'secondary'; onPress(): void }): unknown;
    Text(props: { bold?: true; dimColor?: true; mono?: true; wrap?: 'truncate'; children: string }): unknown;
  }

  /** A hook's `$`. Claude Code reads the source for its uses, so it can be passed to a function but not stored. */
  export interface Engine {
    plugin: { name: string };
    clock: {
      after(ms: number, run: () => unknown): Timer;
      every(ms: number, run: () => unknown): Timer;
      sleep(ms: number): Promise<void>;
    };
    command: { register(command: { name: string; description: string; immediate?: true }): Promise<unknown> };
    env: { get(name: string): Promise<string | undefined> };
    fs: { exists(path: string): Promise<boolean> };
    mcp: {
      connect(key: string): Promise<{ isConnected: true; server: string } | { isConnected: false }>;
      call(server: string, tool: string, args: Record<string, unknown>): Promise<McpResult>;
    };
    process: { run(argv: string[], options: { sandbox: true }): Promise<unknown> };
    prompt: { submit(prompt: { text: string; wait: false }): Promise<unknown> };
    session: {
      append(row: {
        agentId: string;
        message: { type: 'user'; content: { type: 'text'; text: string }[] };
      }): Promise<unknown>;
      cwd(): Promise<string>;
      repo(): Promise<{ root: string } | null>;
      root(): Promise<string>;
      surfaces(): Promise<readonly string[]>;
    };
    settings: { read(): Promise<{ sandbox?: { enabled?: boolean }; hooks?: { WorktreeCreate?: unknown } }> };
    tool: {
      call(call: ToolCall): Promise<Answer<BashResult>>;
      check(check: Check): Promise<Verdict>;
    };
    ui: {
      invalidate(event: 'ui.render'): void;
      log(text: string): void;
      open(pane: { id: string; title: string }): Promise<unknown>;
      resolve(e: PaneEvent): Elements;
    };
  }

  export interface Next<Event, Result> {
    (e: Event): Promise<Result>;
    /** `engine` for the model's own call. */
    origin: { plugin: string };
    signal: AbortSignal;
  }

  export type Hook<Event, Result> = ($: Engine, e: Event, next: Next<Event, Result>) => Promise<Result>;

  export interface Registration<Event, Result> {
    catch(
      handler: (
        $: Engine,
        e: Event,
        next: Next<Event, Result> & { called: boolean; error: { message?: string } },
      ) => Result | Promise<Result>,
    ): void;
  }

  export interface On {
    (
      event: 'session.start' | 'session.end' | 'turn.start' | 'turn.complete',
      hook: Hook<{ agentId?: string }, unknown>,
    ): void;
    <Event, Result>(
      event:
        | 'command.run'
        | 'prompt.attachment'
        | `tool.${'check' | 'describe' | 'offer' | 'run'}`
        | `ui.${'close' | 'render'}`,
      matcher: Record<string, string | RegExp>,
      hook: Hook<Event, Result>,
    ): Registration<Event, Result>;
  }
}
