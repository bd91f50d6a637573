import { hash, randomBytes } from "node:crypto";

export function newSecret(prefix = ""): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** What is stored in place of a secret. A fast hash is enough for 256 random bits. */
export function secretDigest(secret: string): string {
  return hash("sha256", secret);
}

/** A public name such as `imp_3f9c2a7b1e04d6c8`. */
export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString("hex")}`;
}
