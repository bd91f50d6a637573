/** What a program needs to start, find its libraries and speak the user's language. None of them holds a credential. */
const ORDINARY = new RegExp(
  `^(${[
    "PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LANGUAGE|LC_[A-Z]+|XDG_[A-Z]+_(HOME|DIRS?)",
    "LD_LIBRARY_PATH|NODE_PATH|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV|CONDA_PREFIX|JAVA_HOME",
    "SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS",
    "SYSTEMROOT|COMSPEC|PATHEXT|TEMP|TMP|USERPROFILE|APPDATA|LOCALAPPDATA",
  ].join("|")})$`,
  "i",
);

/** A command's environment. Dissent's own holds the mail password and the channels' keys, so the rest must be asked for. */
export function commandEnvironment(asked: Partial<NodeJS.ProcessEnv> = {}): NodeJS.ProcessEnv {
  const ordinary = Object.entries(process.env).filter(([name]) => ORDINARY.test(name));
  return { ...Object.fromEntries(ordinary), ...asked } as NodeJS.ProcessEnv;
}

/** Advice for a command whose complaint names a variable that Dissent has and did not pass on. Otherwise empty. */
export function withheldAdvice(complaint: string, given: NodeJS.ProcessEnv): string {
  const name = complaint.match(/\b[A-Z][A-Z\d_]{2,}\b/g)?.find((word) => word in process.env && !(word in given));
  return name ? ` It is not given ${name} unless its config says env: { ${name}: "\${${name}}" }.` : "";
}
