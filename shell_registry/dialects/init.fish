# Drives fish from a loop, since its own prompt reads only from the terminal. The word in capitals that opens
# each mark is replaced with the nonce. Each message on descriptor 3 ends with a NUL. It sets __sr_step and,
# unless it only asks for the end mark again, __sr_text.
#
# A command can erase any function or variable, but not this loop, which makes what it needs on each turn.
# Steps run within a `source`, because that is where `exit` stops.
#
# A signal would make a builtin's own write of a mark fail, with a message. After `>&1`, a thread writes for it.

set -e __sr_script
builtin printf '\e]NONCE;S;%.12000s\a' "$PATH"

# At the first `read`, it would print a greeting and start indexing the manual pages.
builtin functions -e __fish_on_interactive

# With a redirection of its own, `read` would read ahead and drop the rest (fish 4).
while begin
        read -gz __sr_message
    end </dev/fd/3

    set -e __sr_text __sr_abandoned __sr_exiting
    eval $__sr_message

    if set -q __sr_text
        # A signal that no handler observes would unwind this loop too. An exported local variable reaches
        # handlers, and goes at the very moment that our `source` ends. This one is exported anyway.
        function __sr_abandon --on-signal INT --on-signal URG --on-event __sr_abandon
            set -ql SHELL_REGISTRY; or return
            set -g __sr_abandoned 130
            if string match -qr '^(3|4\.0)\.' $version
                builtin commandline >/dev/null
            else
                builtin status is-interactive-read
            end; or builtin exit 130

            # A `read` is at the terminal. It would take `exit` as meant for itself, and the line would go on.
            # SIGINT ends it too, but only once its prompt is drawn, so that no job runs in between.
            switch "$argv"
                case SIGURG
                    /bin/sh -c 'kill -INT $PPID'
                case SIGINT
                    # A blocked event calls us again after the next job, which is then that `read`.
                    builtin block
                    builtin emit __sr_abandon
            end
        end

        # Keeps an abandoned command from going on after a `source` of its own.
        function source --no-scope-shadowing
            builtin source $argv
            set -l __sr_sourced $status
            set -e __sr_exiting
            set -q __sr_abandoned; and __sr_abandon
            return $__sr_sourced
        end

        # Tells `exit`, which is to end the shell, from `return`. In a handler of Ctrl-C, it ends only the command.
        function exit
            set -l __sr_code $argv $status
            if builtin status stack-trace | string match -q "*'SIGINT'*"
                set -g __sr_abandoned $__sr_code[1]
            else
                set -g __sr_exiting
            end
            builtin exit $__sr_code[1]
        end

        builtin block -e 2>/dev/null

        set -l __sr_streams '</dev/fd/0'
        set -l __sr_jobs
        # A job outlives the shell only in a process group of its own. Other commands do without job control,
        # under which a line would go on after Ctrl-C had ended a function in it.
        if builtin test -n "$__sr_pipe"; or string match -qr '(?<![&>|])&(?![&>|])' -- $__sr_text
            set __sr_jobs none
            builtin status is-full-job-control; and set __sr_jobs full
            builtin status is-interactive-job-control; and set __sr_jobs interactive
            builtin status job-control full
        end
        builtin test -n "$__sr_pipe"; and begin
            set __sr_streams '</dev/null >>$__sr_pipe 2>&1'
            builtin status job-control none
        end

        # `eval` keeps local variables within reach, to be made global, but does not find every syntax error in
        # advance. `commandline` does, and another fish words it. `set` passes a status on, so the last one comes back only if it is asked for.
        builtin echo '
            set -lx SHELL_REGISTRY $SHELL_REGISTRY
            builtin echo -n \e"]NONCE;B;$__sr_step"\a >&1
            builtin commandline --input "$__sr_text" --is-valid
            or not builtin printf %s $__sr_text |
                __sr_fish=(builtin status fish-path) $__sr_fish --no-config --no-execute /dev/stdin 2>&1 |
                string replace -r "^~?/dev/stdin" - | string match -rv "^warning: .*/dev/stdin|^\$"
            or return 127
            for __sr_catches_break in 1
                not string match -q "*\$status*" -- $__sr_text; or builtin echo return $__sr_status | builtin source
                eval $__sr_text '$__sr_streams'
                set -l fish_trace
                set -g __sr_status $status
                set -eg __sr_exiting fish_trace
                string match -qr -- "-\w*l|for|argparse" $__sr_text; or return $__sr_status
                for __sr_name in (set -ln | string match -rv "^(__sr_.*|argv|fish_trace|SHELL_REGISTRY)\$")
                    set -g (set -qlx $__sr_name; and builtin echo -- -x) $__sr_name $$__sr_name
                end
                return $__sr_status
            end' | builtin source 3<&-
        set -g __sr_status $status
        set -q __sr_abandoned[1]; and set -g __sr_status $__sr_abandoned
        set -q __sr_exiting; and begin
            set -l __sr_directory $PWD
            string match -qr '[[:cntrl:]]' -- $PWD; and set __sr_directory
            builtin echo -n \e"]NONCE;X;$__sr_step;;$__sr_directory"\a >&1
            eval $__sr_at_exit
            # At our exit the kernel hangs up on the foreground group, so a group that is gone takes that place.
            builtin status job-control none
            builtin jobs -q; and /bin/sh -mc 'kill -PIPE $$' 2>/dev/null
            builtin exit $__sr_status
        end
        set -eg __sr_abandoned fish_trace
        set -q __sr_jobs[1]; and builtin status job-control $__sr_jobs
        # A low limit would stop our own reading.
        string match -qr '^[1-9]\d{0,6}$' -- $fish_read_limit; and set -eg fish_read_limit
    end

    set -l __sr_directory $PWD
    string match -qr '[[:cntrl:]]' -- $PWD; and set __sr_directory
    set -g __sr_hooks (builtin functions -t generic | string replace -rf '^fish_prompt\s+(?!__fish_)' '')
    set -l __sr_flags ''
    set -q __sr_hooks[1]; and set __sr_flags h
    builtin echo -n \e"]NONCE;E;$__sr_step;$__sr_status;;$__sr_flags;$__sr_directory"\a >&1

    # direnv leaves this for a preexec event to erase. It would make our own `cd` print.
    builtin functions -e __direnv_cd_hook
end
