/** What ends up in a dump that was copied from a terminal, or saved with 2>&1. kubectl indents everything of its own below the top level. */

const NOTICE = String.raw`Warning: |[IWE]\d{4} \d\d:\d\d:\d\d|Flag --|Unable to use a TTY|No resources found`;
const PROMPT = String.raw`(?:[^\s{"][^\n]{0,200}?)?[$#%>❯➜] +(?:[^\s]+ +){0,6}?(?:kubectl|oc|k)(?:\.exe)? |(?:kubectl|oc) |[^\s{"][^\n"]{0,200}[$%] *\r?$|[$%] *\r?$`;
const CHATTER = new RegExp(`^(?:${NOTICE}|${PROMPT}).*`, 'gm');
const FAILURE =
  /^(Error from server( \(\w+\))?|error: the server doesn't have a resource type|Unable to connect to the server|The connection to the server)/m;

/** Empties those lines, so that an error still gives the right line number. */
export function withoutChatter(text: string): string {
  return text.replace(CHATTER, '');
}

/** The start of kubectl's own error, if the file holds one. The rest of the line could hold anything. */
export function kubectlFailureIn(text: string): string | undefined {
  return FAILURE.exec(text)?.[0];
}
