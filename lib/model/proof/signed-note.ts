import { createPrivateKey, createPublicKey, hash, sign, verify } from "node:crypto";
import { UserError } from "@/lib/base/errors";

/** A C2SP checkpoint: https://c2sp.org/tlog-checkpoint, in a signed note: https://c2sp.org/signed-note */
export interface Checkpoint {
  /** Names the ledger, and its key. */
  origin: string;
  size: number;
  /** Base64. */
  root: string;
}

export interface SignedCheckpoint extends Checkpoint {
  /** The bytes that are signed. */
  body: string;
  signatures: { name: string; bytes: Buffer }[];
}

/** An Ed25519 key pair, each half as a JWK has it, in base64url. */
export interface SigningKey {
  name: string;
  d: string;
  x: string;
}

export interface VerifierKey {
  name: string;
  publicKey: Buffer;
}

const ED25519 = Buffer.of(1);
const JWK = { kty: "OKP", crv: "Ed25519" };

export function signCheckpoint({ size, root }: Omit<Checkpoint, "origin">, key: SigningKey): string {
  const body = `${key.name}\n${size}\n${root}\n`;
  const signature = sign(
    null,
    Buffer.from(body),
    createPrivateKey({ format: "jwk", key: { ...JWK, d: key.d, x: key.x } }),
  );
  return `${body}\n— ${key.name} ${Buffer.concat([keyId(verifierOf(key)), signature]).toString("base64")}\n`;
}

export function readCheckpoint(text: string, where: string): SignedCheckpoint {
  const found = findCheckpoint(text);
  if (found) return found;
  throw new UserError(
    `${where} holds no checkpoint. One has a name, a size and a hash on three lines, then a line that starts with "—".`,
  );
}

/** Finds a checkpoint in a text, such as a chat message or webhook body. Nothing in it is checked yet. */
export function findCheckpoint(text: string): SignedCheckpoint | undefined {
  // In a webhook's body, the note is a JSON string.
  const lines = text.split(/\n|\\n|"/).map((line) => line.trim());
  const start = lines.findIndex((_, at) => /^\d+\n[\w+/]{43}=$/.test(`${lines[at + 1]}\n${lines[at + 2]}`));
  const [origin = "", size, root = ""] = lines.slice(start);
  const signatures = lines.slice(start + 3).flatMap((line) => {
    const [, name, bytes] = /^— (\S+) ([\w+/=]+)$/.exec(line) ?? [];
    return name && bytes ? [{ name, bytes: Buffer.from(bytes, "base64") }] : [];
  });
  if (start < 0 || signatures.length === 0) return undefined;
  return { origin, size: Number(size), root, body: `${origin}\n${size}\n${root}\n`, signatures };
}

export function isSignedBy({ body, signatures }: SignedCheckpoint, key: VerifierKey): boolean {
  const publicKey = createPublicKey({ format: "jwk", key: { ...JWK, x: key.publicKey.toString("base64url") } });
  return signatures.some(
    ({ name, bytes }) =>
      name === key.name &&
      bytes.subarray(0, 4).equals(keyId(key)) &&
      verify(null, Buffer.from(body), publicKey, bytes.subarray(4)),
  );
}

export function verifierOf({ name, x }: SigningKey): VerifierKey {
  return { name, publicKey: Buffer.from(x, "base64url") };
}

/** As Go's `sumdb/note` writes one: NAME+ID+KEY. */
export function writeVerifierKey(key: VerifierKey): string {
  return `${key.name}+${keyId(key).toString("hex")}+${Buffer.concat([ED25519, key.publicKey]).toString("base64")}`;
}

export function readVerifierKey(text: string, where: string): VerifierKey {
  const [written, name = "", encoded = ""] = /^([^\s+]+)\+[0-9a-f]{8}\+([\w+/]{44})$/.exec(text.trim()) ?? [];
  const key = { name, publicKey: Buffer.from(encoded, "base64").subarray(1) };
  if (writeVerifierKey(key) !== written)
    throw new UserError(`${where} is not a public key. One reads NAME+ID+KEY, on one line.`);
  return key;
}

function keyId({ name, publicKey }: VerifierKey): Buffer {
  return hash("sha256", Buffer.concat([Buffer.from(`${name}\n`), ED25519, publicKey]), "buffer").subarray(0, 4);
}
