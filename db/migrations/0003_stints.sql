CREATE TABLE `stream_sources` (
	`source` text NOT NULL,
	`stream` integer NOT NULL,
	PRIMARY KEY(`source`, `stream`)
) WITHOUT ROWID;
--> statement-breakpoint
INSERT INTO `stream_sources`
	SELECT DISTINCT o.source, e.stream FROM origins o JOIN events e ON e.origin = o.id
	WHERE o.source <> '' AND e.stream IS NOT NULL;
--> statement-breakpoint
DROP INDEX `streams_unique`;--> statement-breakpoint
ALTER TABLE `streams` ADD `checker_version` text DEFAULT '' NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `streams_unique` ON `streams` (`maker`,`checker`,`maker_model`,`checker_model`,`checker_version`);--> statement-breakpoint
CREATE INDEX `daily_labels` ON `daily_marks` (`stream`,`day`,`mark`,`count`) WHERE mark IN ('caught', 'missed', 'false_rejection', 'passed');--> statement-breakpoint
CREATE INDEX `imports_unfinished` ON `imports` (`source`) WHERE status <> 'done';