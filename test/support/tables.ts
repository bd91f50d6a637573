import { stringify } from "csv-stringify/sync";
import { parquetWriteBuffer } from "hyparquet-writer";
import writeWorkbook from "write-excel-file/node";

const withFormat = (value) => (value instanceof Date ? { value, format: "yyyy-mm-dd hh:mm" } : value);

/** Each gives the bytes of a table, from its rows of cells. Null is an empty cell. */
export const SAVE_AS = {
  csv: (rows) => stringify(rows),
  xlsx: (rows) => writeWorkbook(rows.map((cells) => cells.map(withFormat))).toBuffer(),
  parquet: ([header, ...rows]) => {
    const columnData = header.map((name, column) => ({
      name,
      type: "STRING",
      data: rows.map((cells) => cells[column]),
    }));
    return Buffer.from(parquetWriteBuffer({ columnData }));
  },
};
