CREATE INDEX `events_labelled` ON `events` (`stream`,`at`,`marks`,`proposal`) WHERE marks & 15360;
