/** Programs that send. Later words are subcommands, which may have options between them. */
export const COMMANDS = [
  ..."sendmail mail mailx s-nail mutt neomutt msmtp ssmtp swaks sendemail sendEmail mpack".split(" "),
  ..."apprise slackcat telegram-send".split(" "),
  "git send-email",
  "aws ses send-email",
  "aws ses send-raw-email",
  "aws ses send-templated-email",
  "aws sesv2 send-email",
  "aws sesv2 send-bulk-email",
  "aws sns publish --phone-number",
  "twilio api:core:messages:create",
  "twilio email:send",
  "signal-cli send",
  "imsg send",
  "himalaya send",
  "gog gmail send",
  "gcalcli add",
  "toot post",
];

export interface Launcher {
  /** Options that take the next word as their value. */
  valued?: RegExp;
  /** Words between the options and the command, such as a host. */
  operands?: number;
}

/** Programs that run the command that follows them. */
export const LAUNCHERS = new Map<string, Launcher>([
  ..."nohup exec time command builtin setsid stdbuf chronic caffeinate busybox npx uvx then do else !"
    .split(" ")
    .map((name): [string, Launcher] => [name, {}]),
  ["sudo", { valued: /^(-[ugChpDR]|--user|--group)$/ }],
  ["doas", { valued: /^-u$/ }],
  ["env", { valued: /^-[uC]$/ }],
  ["nice", { valued: /^-n$/ }],
  ["ionice", { valued: /^-[cn]$/ }],
  ["watch", { valued: /^-n$/ }],
  ["xargs", { valued: /^-[IndPLsEa]$/ }],
  ["parallel", { valued: /^-j$/ }],
  ["timeout", { valued: /^-[sk]$/, operands: 1 }],
  ["flock", { valued: /^-[wE]$/, operands: 1 }],
  ["ssh", { valued: /^-[ipolFJLRD]$/, operands: 1 }],
  ["docker", { valued: /^(-[euvwp]|--name|--env|--user)$/, operands: 2 }],
  ["uv", { valued: /^--(with|python|project)$/, operands: 1 }],
  ["poetry", { operands: 1 }],
]);
