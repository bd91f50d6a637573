CREATE TRIGGER ledger_no_delete BEFORE DELETE ON ledger
BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END;
--> statement-breakpoint
CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger
WHEN NEW.seq IS NOT OLD.seq OR NEW.leaf IS NOT OLD.leaf OR NEW.hash IS NOT OLD.hash OR NEW.text IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'The ledger is append-only: only its free text can be erased'); END;
--> statement-breakpoint
-- INSERT OR REPLACE deletes without firing the delete trigger.
CREATE TRIGGER ledger_no_replace BEFORE INSERT ON ledger
WHEN NEW.seq <= (SELECT max(seq) FROM ledger)
BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END;
--> statement-breakpoint
-- Finds text in reasons. It holds no text itself, and is emptied whenever any is erased.
CREATE VIRTUAL TABLE reason_search USING fts5(reason, content='', columnsize=0, tokenize='trigram');
