import { type Db, prepared } from "./connection";

const ROWS_AT_ONCE = 50;

/** Inserts many rows a statement, which opens the table and its indexes once for all of them. Flush it at the end. */
export class BulkInsert {
  private values: unknown[] = [];
  private rows = 0;
  private readonly many: string;

  /** `row` holds the placeholders of one row, such as "(?, ?)". */
  constructor(
    private readonly db: Db,
    private readonly insert: string,
    private readonly row: string,
  ) {
    this.many = `${insert} VALUES ${`${row}, `.repeat(ROWS_AT_ONCE - 1)}${row}`;
  }

  add(...values: unknown[]): void {
    for (const value of values) this.values.push(value);
    if (++this.rows < ROWS_AT_ONCE) return;
    prepared(this.db, this.many).run(...this.values);
    this.values = [];
    this.rows = 0;
  }

  flush(): void {
    const width = this.values.length / this.rows;
    const one = prepared(this.db, `${this.insert} VALUES ${this.row}`);
    for (; this.rows > 0; this.rows--) one.run(...this.values.splice(0, width));
  }
}
