CREATE TABLE `leases` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`host` text NOT NULL,
	`pid` integer NOT NULL,
	`renewed` integer NOT NULL,
	`lasts` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `imports` DROP COLUMN `host`;--> statement-breakpoint
ALTER TABLE `imports` DROP COLUMN `pid`;--> statement-breakpoint
DELETE FROM `notes` WHERE `key` LIKE 'lease:%';
