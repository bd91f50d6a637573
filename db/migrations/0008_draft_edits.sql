ALTER TABLE `drafts` ADD `edited` integer;--> statement-breakpoint
ALTER TABLE `drafts` ADD `pipeline_proposal` text;--> statement-breakpoint
CREATE INDEX `drafts_by_pipeline_proposal` ON `drafts` (`pipeline_proposal`) WHERE pipeline_proposal IS NOT NULL;