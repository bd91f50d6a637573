DROP TABLE reason_search;
--> statement-breakpoint
-- Says which events have which trigrams. It holds no text itself, and is filled again in the background.
CREATE VIRTUAL TABLE reason_search USING fts5(reason, content='', columnsize=0, detail=none, tokenize='trigram');
--> statement-breakpoint
DELETE FROM `notes` WHERE key = 'search-indexed-through';
