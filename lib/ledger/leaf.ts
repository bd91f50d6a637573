import { hash, randomFillSync } from "node:crypto";
import type { NewEvent } from "./event-type";

/** Where an event came from. */
export interface Origin {
  /** The import that loaded it, which is what a retraction names. */
  import?: string;
  /** The file's or configured source's name. */
  source?: string;
  /** The name of the key or login that wrote it. */
  key?: string;
}

/**
 * One entry of the ledger, in format 1. It is hashed exactly as stored, so it needs no canonical form. Stored data
 * must open in every later release: add a version rather than change this one.
 */
export interface Leaf<Data = object> {
  v: 1;
  seq: number;
  type: string;
  /** When it happened, and when it was stored, in epoch milliseconds. */
  at: number;
  recorded: number;
  origin: Origin;
  line?: number;
  identity?: string;
  /** Whatever a figure needs. */
  data: Data;
  /** SHA-256, in hex, of the salted text that is stored beside the leaf. */
  text?: string;
}

export interface EncodedLeaf {
  leaf: Leaf;
  json: string;
  text: string | null;
}

export function encodeLeaf(event: NewEvent, seq: number, recorded: number, origin: Origin): EncodedLeaf {
  const text = event.text ? JSON.stringify({ salt: nextSalt(), ...event.text }) : null;
  const leaf: Leaf = {
    v: 1,
    seq,
    type: event.type,
    at: event.at,
    recorded,
    origin,
    line: event.line,
    identity: event.identity,
    data: event.data,
    text: text === null ? undefined : textDigest(text),
  };
  return { leaf, json: JSON.stringify(leaf), text };
}

/** RFC 6962: SHA-256 of a zero byte and the leaf's UTF-8. */
export function leafHash(json: string): Buffer {
  return hash("sha256", `\0${json}`, "buffer");
}

export function textDigest(text: string): string {
  return hash("sha256", text);
}

const SALT_BYTES = 16;
const saltPool = Buffer.alloc(SALT_BYTES * 1024);
let saltOffset = saltPool.length;

/** Without a salt, erased text could be guessed from its digest. Drawn in bulk, as each call to the OS is slow. */
function nextSalt(): string {
  if (saltOffset === saltPool.length) {
    randomFillSync(saltPool);
    saltOffset = 0;
  }
  saltOffset += SALT_BYTES;
  return saltPool.toString("base64url", saltOffset - SALT_BYTES, saltOffset);
}
