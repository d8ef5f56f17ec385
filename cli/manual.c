#include "commands.h"

#include <stdlib.h>
#include <string.h>

/* Ends the line too. \& keeps a line that starts with a dot from being a request. */
static void print_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '\\' ? "\\e" : *text == '-' ? "\\-" : *text == '\n' ? "\n\\&" : NULL;
        escape ? fputs(escape, stdout) : putchar(*text);
    }
    putchar('\n');
}

static void print_option(const option_row *option) {
    fputs(".TP\n\\fB", stdout);
    if (option->letter) printf("\\-%c, ", option->letter);
    printf("\\-\\-%s\\fR ", option->name);
    print_roff(option->value ? option->value : "");
    print_roff(option->help);
}

ohp_status print_manual(const command *commands, ohp_error *error) {
    char *keys = NULL;
    if (ohp_help(NULL, OHP_AS_TEXT, &keys, error)) return error->status;
    printf(".TH OHMPOND 1 \"\" \"ohmpond %s\"\n.ad l\n.SH NAME\n"
           "ohmpond \\- a simulator and test bench for reservoir computing\n.SH COMMANDS\n",
           ohp_version());
    for (const command *c = commands; c->name; c++) {
        printf(".TP\n\\fBohmpond %s\\fR ", c->name);
        print_roff(c->usage);
        print_roff(c->purpose);
    }
    puts(".SH OPTIONS");
    for (size_t i = 0; i < OPTION_COUNT; i++) print_option(&OPTIONS[i]);
    puts(".SH EXIT STATUS\n0 if done, 2 for bad usage or input, and 1 for any other failure.\n.SH KEYS\n.nf");
    print_roff(keys);
    puts(".fi");
    free(keys);
    return OHP_OK;
}

/* Commands that share a name, as those of `export` do, share one list. */
static void print_words(const command *commands, const char *name) {
    unsigned options = EVERYWHERE;
    printf("    %s) words='", name);
    for (const command *c = commands; c->name; c++) {
        if (strcmp(c->name, name) != 0) continue;
        options |= c->options;
        if (c->object) printf("%s ", c->object);
    }
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (options & TAKES(i)) printf("--%s ", OPTIONS[i].name);
    puts("' ;;");
}

void print_completion(const command *commands) {
    puts("_ohmpond() {\n    local words word=${COMP_WORDS[COMP_CWORD]}\n    case ${COMP_WORDS[1]} in");
    for (const command *c = commands; c->name; c++)
        if (c == commands || strcmp(c->name, c[-1].name) != 0) print_words(commands, c->name);
    fputs("    esac\n    case $COMP_CWORD,${COMP_WORDS[1]},$word in\n    1,*) words='", stdout);
    for (const command *c = commands; c->name; c++) printf("%s ", c->name);
    puts(
        "' ;;\n"
        "    *,-* | 2,export,*) ;;\n"
        "    2,studies,*) words=$(\"$1\" studies | cut -d' ' -f1) ;;\n"
        "    2,help,*) words=$(\"$1\" help --json | sed -nE 's/.*\"(block|kind|name)\": \"(.*)\",$/\\2/p') ;;\n"
        "    *) words= ;;\n"
        "    esac\n"
        "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\" | sort -u))\n"
        "}\n"
        "complete -o default -F _ohmpond ohmpond");
}
