import protobuf from "protobufjs";
import type { Row } from "@/lib/model/rows/columns";

/** The fields that are used of opentelemetry-proto's messages, and of `google.rpc.Status`. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Resource { repeated KeyValue attributes = 1; }
  message LogRecord {
    fixed64 time_unix_nano = 1;
    AnyValue body = 5;
    repeated KeyValue attributes = 6;
    bytes trace_id = 9;
    bytes span_id = 10;
    fixed64 observed_time_unix_nano = 11;
    string event_name = 12;
  }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1;
      bool bool_value = 2;
      int64 int_value = 3;
      double double_value = 4;
      ArrayValue array_value = 5;
      KeyValueList kvlist_value = 6;
      bytes bytes_value = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message PartialSuccess { int64 rejected_log_records = 1; string error_message = 2; }
  message ExportResponse { PartialSuccess partial_success = 1; }
  message Status { string message = 2; }
`);

const LENGTH_DELIMITED = 2;

/** Gives a message in the shape of its JSON encoding. */
export function decode(name: "Resource" | "LogRecord", bytes: Uint8Array): Record<string, unknown> {
  const type = root.lookupType(name);
  const message = type.toObject(type.decode(bytes), { longs: String, bytes: String });
  // Unlike other bytes, OTLP writes these in hex.
  for (const id of ["traceId", "spanId"]) message[id] &&= Buffer.from(message[id], "base64").toString("hex");
  return message;
}

export function encode(name: "ExportResponse" | "Status", value: object): Uint8Array {
  const type = root.lookupType(name);
  return type.encode(type.fromObject(value)).finish();
}

/** The nested messages of one field, undecoded, so that an export is never in memory as objects. */
export function* nested(bytes: Uint8Array, field: number): Generator<Uint8Array> {
  const reader = protobuf.Reader.create(bytes);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if (tag >>> 3 === 0) throw new Error("a field has the number 0");
    if (tag === ((field << 3) | LENGTH_DELIMITED)) yield reader.bytes();
    else reader.skipType(tag & 7);
  }
}

/** A log record with its attributes as plain values. */
export interface LogEvent {
  /** Epoch nanoseconds, as digits. */
  time?: string;
  traceId?: string;
  spanId?: string;
  attributes: Row;
  resource: Row;
}
