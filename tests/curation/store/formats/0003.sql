-- A workspace in format 0003, as SQLite dumps it. Never edit it: a new format gets a file of its own.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE assignments (
	document_id INTEGER NOT NULL, 
	curator TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (document_id, curator), 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "assignments" VALUES(1,'Ana','by name');
CREATE TABLE contents (
	document_id INTEGER NOT NULL,
	entities_given BOOLEAN NOT NULL,
	sentences JSON NOT NULL,
	abbreviations JSON NOT NULL,
	text TEXT NOT NULL,
	suggestions TEXT NOT NULL, sections JSON DEFAULT '[]' NOT NULL,
	PRIMARY KEY (document_id),
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "contents" VALUES(1,1,'[[0, 64], [65, 113], [114, 141]]','[[[15, 19], [0, 13]]]','Interleukin-4 (IL-4) induces phosphorylation of STAT6 at Y641 🧬. TRAF2 does not bind CD40, but it recruits TRAF3.
STAT6 and JAK1 levels rose.','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T1","type":"Protein","layer":"entities","fragments":[[0,13]]},"given","(imported)",0]
[{"kind":"span","id":"T2","type":"Protein","layer":"entities","fragments":[[15,19]]},"given","(imported)",1]
[{"kind":"span","id":"T3","type":"Protein","layer":"entities","fragments":[[48,53]]},"given","(imported)",2]
[{"kind":"span","id":"T4","type":"Protein","layer":"entities","fragments":[[65,70]]},"given","(imported)",3]
[{"kind":"span","id":"T5","type":"Protein","layer":"entities","fragments":[[85,89]]},"given","(imported)",4]
[{"kind":"span","id":"T6","type":"Protein","layer":"entities","fragments":[[107,112]]},"given","(imported)",5]
[{"kind":"span","id":"T7","type":"Protein","layer":"entities","fragments":[[114,119]]},"given","(imported)",6]
[{"kind":"equivalence","id":"*7","type":"Equiv","layer":"answers","members":["T1","T2"]},"suggested","(imported)",7]
[{"kind":"span","id":"T11","type":"Positive_regulation","layer":"answers","fragments":[[21,28]]},"suggested","(imported)",8]
[{"kind":"span","id":"T12","type":"Phosphorylation","layer":"answers","fragments":[[29,44]]},"suggested","(imported)",9]
[{"kind":"span","id":"T13","type":"Entity","layer":"answers","fragments":[[57,61]]},"suggested","(imported)",10]
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"suggested","(imported)",11]
[{"kind":"event","id":"E1","type":"Positive_regulation","layer":"answers","trigger":"T11","arguments":[["Theme","E2"],["Cause","T2"]]},"suggested","(imported)",12]
[{"kind":"event","id":"E2","type":"Phosphorylation","layer":"answers","trigger":"T12","arguments":[["Theme","T3"],["Site","T13"]]},"suggested","(imported)",13]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"suggested","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"suggested","(imported)",15]','[]');
CREATE TABLE documents (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	opening TEXT NOT NULL,
	digest TEXT NOT NULL,
	extracted BOOLEAN NOT NULL,
	deleted BOOLEAN NOT NULL,
	revision INTEGER NOT NULL,
	baseline INTEGER NOT NULL,
	stale BOOLEAN NOT NULL,
	updated DATETIME NOT NULL, origin TEXT DEFAULT '' NOT NULL, pmid TEXT DEFAULT '' NOT NULL, pmcid TEXT DEFAULT '' NOT NULL, doi TEXT DEFAULT '' NOT NULL, title TEXT DEFAULT '' NOT NULL, year TEXT DEFAULT '' NOT NULL, journal TEXT DEFAULT '' NOT NULL, blind BOOLEAN DEFAULT 0 NOT NULL, reviews_needed INTEGER,
	PRIMARY KEY (id)
);
INSERT INTO "documents" VALUES(1,'paper','Interleukin-4 (IL-4) induces phosphorylation of STAT6 at Y641 🧬.','ef23fd8c7dd17156b7399d39d7eac47e',0,0,7,0,0,'2027-01-02 12:27:42.887550','paper','','','','','','',0,NULL);
CREATE TABLE evidence (
	document_id INTEGER NOT NULL,
	confidence FLOAT,
	statement TEXT NOT NULL,
	place INTEGER NOT NULL,
	subject TEXT NOT NULL,
	effect TEXT NOT NULL,
	object TEXT NOT NULL,
	aspect TEXT NOT NULL,
	negated BOOLEAN NOT NULL,
	subject_name TEXT NOT NULL,
	object_name TEXT NOT NULL,
	speculated BOOLEAN NOT NULL,
	wording TEXT NOT NULL,
	reviewed BOOLEAN NOT NULL,
	paper TEXT NOT NULL,
	section TEXT NOT NULL,
	sentence INTEGER NOT NULL,
	annotation TEXT NOT NULL,
	marks TEXT NOT NULL,
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "evidence" VALUES(1,1.0,'49e554d8d9d05050fd70',0,'il4','decreases','HGNC:11368','phosphorylation',0,'IL-4','STAT6',0,'IL-4 decreases STAT6 phosphorylation at Tyr641',1,'document paper','',0,'E1','21 28 29 44 15 19 48 53');
INSERT INTO "evidence" VALUES(1,NULL,'f292647b5ea47e0c0ef0',1,'cd40','binds','traf2','binding',1,'CD40','TRAF2',0,'TRAF2 does not bind CD40',0,'document paper','',1,'E3','80 84 85 89 65 70');
CREATE TABLE facts (
	document_id INTEGER NOT NULL,
	place INTEGER NOT NULL,
	sentence INTEGER NOT NULL,
	annotation TEXT NOT NULL,
	type TEXT NOT NULL,
	state TEXT NOT NULL,
	role TEXT NOT NULL,
	name TEXT NOT NULL,
	words TEXT NOT NULL,
	marks TEXT NOT NULL, identifier TEXT DEFAULT '' NOT NULL,
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "facts" VALUES(1,0,0,'T1','Protein','given','','interleukin4','Interleukin-4','0 13 0 13','');
INSERT INTO "facts" VALUES(1,1,0,'E1','Negative_regulation','added','Theme','stat6','STAT6','21 28 48 53','HGNC:11368');
INSERT INTO "facts" VALUES(1,1,0,'E1','Negative_regulation','added','Cause','il4','IL-4','21 28 15 19','');
INSERT INTO "facts" VALUES(1,2,0,'E2','Phosphorylation','accepted','Theme','stat6','STAT6','29 44 48 53','HGNC:11368');
INSERT INTO "facts" VALUES(1,2,0,'E2','Phosphorylation','accepted','Site','y641','','29 44 57 61','');
INSERT INTO "facts" VALUES(1,3,1,'E3','Binding','suggested','Theme','traf2','TRAF2','80 84 65 70','');
INSERT INTO "facts" VALUES(1,3,1,'E3','Binding','suggested','Theme','cd40','CD40','80 84 85 89','');
INSERT INTO "facts" VALUES(1,4,1,'T6','Protein','given','','traf3','TRAF3','107 112 107 112','');
INSERT INTO "facts" VALUES(1,5,2,'T7','Protein','given','','stat6','STAT6','114 119 114 119','');
CREATE TABLE jobs (
	id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	curator TEXT NOT NULL,
	base_corpus TEXT,
	state TEXT NOT NULL,
	claimed BOOLEAN NOT NULL,
	stage TEXT NOT NULL,
	fraction FLOAT NOT NULL,
	message TEXT NOT NULL,
	started DATETIME NOT NULL,
	version TEXT,
	PRIMARY KEY (id)
);
CREATE TABLE known (
	source TEXT NOT NULL,
	subject TEXT NOT NULL,
	effect TEXT NOT NULL,
	object TEXT NOT NULL,
	aspect TEXT NOT NULL,
	negated BOOLEAN NOT NULL
);
CREATE TABLE openings (
	document_id INTEGER NOT NULL, 
	curator TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (document_id, curator), 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "openings" VALUES(1,'Ana','2027-01-04 14:36:14.986708');
CREATE TABLE originals (
	document_id INTEGER NOT NULL,
	content BLOB NOT NULL,
	PRIMARY KEY (document_id),
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
CREATE TABLE reservations (
	curator TEXT NOT NULL, 
	document_id INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (curator), 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
CREATE TABLE reviews (
	id INTEGER NOT NULL,
	document_id INTEGER NOT NULL,
	curator TEXT NOT NULL,
	active BOOLEAN NOT NULL,
	finished BOOLEAN NOT NULL,
	baseline INTEGER NOT NULL,
	digest TEXT,
	undo INTEGER,
	redo INTEGER,
	sheet TEXT NOT NULL, joined BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "reviews" VALUES(1,1,'Ana',1,0,0,NULL,5,7,'{"reviewed":[[0,64]],"finished":false}
[{"kind":"span","id":"T1","type":"Protein","layer":"entities","fragments":[[0,13]]},"given","(imported)",0]
[{"kind":"span","id":"T2","type":"Protein","layer":"entities","fragments":[[15,19]]},"given","(imported)",1]
[{"kind":"span","id":"T3","type":"Protein","layer":"entities","fragments":[[48,53]]},"given","(imported)",2]
[{"kind":"span","id":"T4","type":"Protein","layer":"entities","fragments":[[65,70]]},"given","(imported)",3]
[{"kind":"span","id":"T5","type":"Protein","layer":"entities","fragments":[[85,89]]},"given","(imported)",4]
[{"kind":"span","id":"T6","type":"Protein","layer":"entities","fragments":[[107,112]]},"given","(imported)",5]
[{"kind":"span","id":"T7","type":"Protein","layer":"entities","fragments":[[114,119]]},"given","(imported)",6]
[{"kind":"equivalence","id":"*7","type":"Equiv","layer":"answers","members":["T1","T2"]},"accepted","(imported)",7]
[{"kind":"span","id":"T11","type":"Negative_regulation","layer":"answers","fragments":[[21,28]]},"added","",8]
[{"kind":"span","id":"T12","type":"Phosphorylation","layer":"answers","fragments":[[29,44]]},"accepted","(imported)",9]
[{"kind":"span","id":"T13","type":"Entity","layer":"answers","fragments":[[57,61]]},"accepted","(imported)",10]
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"suggested","(imported)",11]
[{"kind":"event","id":"E1","type":"Negative_regulation","layer":"answers","trigger":"T11","arguments":[["Theme","E2"],["Cause","T2"]]},"added","",12]
[{"kind":"event","id":"E2","type":"Phosphorylation","layer":"answers","trigger":"T12","arguments":[["Theme","T3"],["Site","T13"]]},"accepted","(imported)",13]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"suggested","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"suggested","(imported)",15]
[{"kind":"span","id":"T15","type":"Positive_regulation","layer":"answers","fragments":[[21,28]]},"rejected","(imported)",16]
[{"kind":"event","id":"E4","type":"Positive_regulation","layer":"answers","trigger":"T15","arguments":[["Theme","E2"],["Cause","T2"]]},"rejected","(imported)",17]
[{"kind":"span","id":"T16","type":"Exp","layer":"coreference","fragments":[[95,97]]},"added","",18]
[{"kind":"span","id":"T17","type":"Exp","layer":"coreference","fragments":[[65,70]]},"added","",19]
[{"kind":"link","id":"R1","type":"Coref","layer":"coreference","arguments":[["Anaphora","T16"],["Antecedent","T17"]],"proteins":["T4"]},"added","",20]
[{"kind":"normalization","id":"N1","type":"Reference","layer":"entities","target":"T3","identifier":"UniProt:P42226","name":"STAT6"},"added","",21]
[{"kind":"note","id":"#1","type":"AnnotatorNotes","layer":"answers","target":"E3","text":"Check this"},"added","",22]',0);
CREATE TABLE sentences (
	document_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	start INTEGER NOT NULL,
	stop INTEGER NOT NULL,
	folded TEXT NOT NULL,
	PRIMARY KEY (document_id, number),
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "sentences" VALUES(1,0,0,64,'interleukin-4 (il-4) induces phosphorylation of stat6 at y641 🧬.');
INSERT INTO "sentences" VALUES(1,1,65,113,'traf2 does not bind cd40, but it recruits traf3.');
INSERT INTO "sentences" VALUES(1,2,114,141,'stat6 and jak1 levels rose.');
CREATE TABLE settings (
	name TEXT NOT NULL,
	value JSON NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('schema','{"entities": ["Chemical", "Protein"], "secondary": ["Entity"], "events": {"Binding": {"Site": [["Entity"], 0, null], "Theme": [["Protein"], 1, null]}, "Gene_expression": {"Theme": [["Protein"], 1, 1]}, "Negative_regulation": {"Cause": [["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation", "Protein"], 0, 1], "Theme": [["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation", "Protein"], 1, 1]}, "Phosphorylation": {"Site": [["Entity"], 0, 1], "Theme": [["Protein"], 1, 1]}, "Positive_regulation": {"Cause": [["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation", "Protein"], 0, 1], "Theme": [["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation", "Protein"], 1, 1]}}, "attributes": {"Negation": ["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation"], "Speculation": ["Binding", "Gene_expression", "Negative_regulation", "Phosphorylation", "Positive_regulation"]}, "relations": {"Subunit": {"Arg1": [["Protein"], 1, 1], "Arg2": [["Protein"], 1, 1]}}, "values": {}}');
INSERT INTO "settings" VALUES('active model','"ge"');
CREATE TABLE stale_statements (
	"key" TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "stale_statements" VALUES('49e554d8d9d05050fd70');
INSERT INTO "stale_statements" VALUES('f292647b5ea47e0c0ef0');
CREATE TABLE statements (
	"key" TEXT NOT NULL,
	opposite TEXT NOT NULL,
	subject TEXT NOT NULL,
	effect TEXT NOT NULL,
	object TEXT NOT NULL,
	aspect TEXT NOT NULL,
	negated BOOLEAN NOT NULL,
	subject_name TEXT NOT NULL,
	object_name TEXT NOT NULL,
	speculated BOOLEAN NOT NULL,
	papers INTEGER NOT NULL,
	sentences INTEGER NOT NULL,
	reviewed INTEGER NOT NULL,
	confidence FLOAT NOT NULL,
	sections INTEGER NOT NULL,
	"conflict" BOOLEAN NOT NULL,
	novelty TEXT NOT NULL,
	PRIMARY KEY ("key")
);
CREATE TABLE steps (
	id INTEGER NOT NULL,
	review_id INTEGER NOT NULL,
	revision INTEGER NOT NULL,
	curator TEXT NOT NULL,
	time DATETIME NOT NULL,
	action TEXT NOT NULL,
	summary TEXT NOT NULL,
	below INTEGER,
	selection JSON NOT NULL,
	"before" TEXT NOT NULL,
	"after" TEXT NOT NULL, receipt TEXT,
	PRIMARY KEY (id),
	FOREIGN KEY(review_id) REFERENCES reviews (id)
);
INSERT INTO "steps" VALUES(1,1,1,'Ana','2027-01-02 12:27:42.787917','edit','Changed Positive_regulation "induces" to Negative_regulation',NULL,'["E1"]','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T11","type":"Positive_regulation","layer":"answers","fragments":[[21,28]]},"suggested","(imported)",8]
[{"kind":"span","id":"T12","type":"Phosphorylation","layer":"answers","fragments":[[29,44]]},"suggested","(imported)",9]
[{"kind":"span","id":"T13","type":"Entity","layer":"answers","fragments":[[57,61]]},"suggested","(imported)",10]
[{"kind":"event","id":"E1","type":"Positive_regulation","layer":"answers","trigger":"T11","arguments":[["Theme","E2"],["Cause","T2"]]},"suggested","(imported)",12]
[{"kind":"event","id":"E2","type":"Phosphorylation","layer":"answers","trigger":"T12","arguments":[["Theme","T3"],["Site","T13"]]},"suggested","(imported)",13]','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T11","type":"Negative_regulation","layer":"answers","fragments":[[21,28]]},"added","",8]
[{"kind":"span","id":"T12","type":"Phosphorylation","layer":"answers","fragments":[[29,44]]},"accepted","(imported)",9]
[{"kind":"span","id":"T13","type":"Entity","layer":"answers","fragments":[[57,61]]},"accepted","(imported)",10]
[{"kind":"event","id":"E1","type":"Negative_regulation","layer":"answers","trigger":"T11","arguments":[["Theme","E2"],["Cause","T2"]]},"added","",12]
[{"kind":"event","id":"E2","type":"Phosphorylation","layer":"answers","trigger":"T12","arguments":[["Theme","T3"],["Site","T13"]]},"accepted","(imported)",13]
[{"kind":"span","id":"T15","type":"Positive_regulation","layer":"answers","fragments":[[21,28]]},"rejected","(imported)",16]
[{"kind":"event","id":"E4","type":"Positive_regulation","layer":"answers","trigger":"T15","arguments":[["Theme","E2"],["Cause","T2"]]},"rejected","(imported)",17]',NULL);
INSERT INTO "steps" VALUES(2,1,2,'Ana','2027-01-02 12:27:42.808144','edit','Linked Exp "it" to Exp "TRAF2"',1,'["R1"]','{"reviewed":[],"finished":false}','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T16","type":"Exp","layer":"coreference","fragments":[[95,97]]},"added","",18]
[{"kind":"span","id":"T17","type":"Exp","layer":"coreference","fragments":[[65,70]]},"added","",19]
[{"kind":"link","id":"R1","type":"Coref","layer":"coreference","arguments":[["Anaphora","T16"],["Antecedent","T17"]],"proteins":["T4"]},"added","",20]',NULL);
INSERT INTO "steps" VALUES(3,1,3,'Ana','2027-01-02 12:27:42.830410','edit','Set the identifier of Protein "STAT6" to UniProt:P42226',2,'["T3"]','{"reviewed":[],"finished":false}','{"reviewed":[],"finished":false}
[{"kind":"normalization","id":"N1","type":"Reference","layer":"entities","target":"T3","identifier":"UniProt:P42226","name":"STAT6"},"added","",21]',NULL);
INSERT INTO "steps" VALUES(4,1,4,'Ana','2027-01-02 12:27:42.846272','edit','Left a note on Binding "bind"',3,'["E3"]','{"reviewed":[],"finished":false}','{"reviewed":[],"finished":false}
[{"kind":"note","id":"#1","type":"AnnotatorNotes","layer":"answers","target":"E3","text":"Check this"},"added","",22]',NULL);
INSERT INTO "steps" VALUES(5,1,5,'Ana','2027-01-02 12:27:42.855167','edit','Accepted the rest of sentence 1',4,'[]','{"reviewed":[],"finished":false}
[{"kind":"equivalence","id":"*7","type":"Equiv","layer":"answers","members":["T1","T2"]},"suggested","(imported)",7]','{"reviewed":[[0,64]],"finished":false}
[{"kind":"equivalence","id":"*7","type":"Equiv","layer":"answers","members":["T1","T2"]},"accepted","(imported)",7]',NULL);
INSERT INTO "steps" VALUES(6,1,6,'Ana','2027-01-02 12:27:42.868280','edit','Finished, accepting the 1 left',5,'[]','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"suggested","(imported)",11]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"suggested","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"suggested","(imported)",15]','{"reviewed":[],"finished":true}
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"accepted","(imported)",11]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"accepted","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"accepted","(imported)",15]',NULL);
INSERT INTO "steps" VALUES(7,1,7,'Ana','2027-01-02 12:27:42.887268','undo','Finished, accepting the 1 left',NULL,'[]','{"reviewed":[],"finished":true}
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"accepted","(imported)",11]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"accepted","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"accepted","(imported)",15]','{"reviewed":[],"finished":false}
[{"kind":"span","id":"T14","type":"Binding","layer":"answers","fragments":[[80,84]]},"suggested","(imported)",11]
[{"kind":"event","id":"E3","type":"Binding","layer":"answers","trigger":"T14","arguments":[["Theme","T4"],["Theme2","T5"]]},"suggested","(imported)",14]
[{"kind":"attribute","id":"M1","type":"Negation","layer":"answers","target":"E3"},"suggested","(imported)",15]',NULL);
CREATE TABLE summaries (
	document_id INTEGER NOT NULL,
	status TEXT NOT NULL,
	events INTEGER NOT NULL,
	pending INTEGER NOT NULL,
	decisions INTEGER NOT NULL,
	progress FLOAT NOT NULL,
	curators JSON NOT NULL, folded TEXT DEFAULT '' NOT NULL,
	PRIMARY KEY (document_id),
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "summaries" VALUES(1,'started',3,1,14,6.66666666666666629659e-01,'["Ana"]','paper interleukin-4 (il-4) induces phosphorylation of stat6 at y641 🧬.');
CREATE TABLE synonyms (
	document_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	other TEXT NOT NULL,
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "synonyms" VALUES(1,'short:il4','interleukin4');
INSERT INTO "synonyms" VALUES(1,'il4','interleukin4');
INSERT INTO "synonyms" VALUES(1,'interleukin4','il4');
INSERT INTO "synonyms" VALUES(1,'stat6','id:HGNC:11368');
INSERT INTO "synonyms" VALUES(1,'id:HGNC:11368','stat6');
CREATE TABLE tallies (
	document_id INTEGER NOT NULL,
	model TEXT NOT NULL,
	accepted INTEGER NOT NULL,
	rejected INTEGER NOT NULL, kind TEXT DEFAULT 'events' NOT NULL,
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
CREATE TABLE used_names (
	document_id INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	names TEXT NOT NULL, 
	PRIMARY KEY (document_id), 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
CREATE TABLE versions (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	base TEXT NOT NULL,
	base_corpus TEXT,
	curator TEXT NOT NULL,
	created DATETIME NOT NULL,
	learned JSON NOT NULL,
	comparison JSON,
	verdict TEXT NOT NULL,
	activated BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
CREATE UNIQUE INDEX documents_by_name ON documents (name);
CREATE INDEX documents_by_stale ON documents (stale);
CREATE INDEX facts_by_name ON facts (name, document_id, place, type, role, sentence);
CREATE INDEX facts_by_place ON facts (document_id, place);
CREATE INDEX facts_by_role ON facts (role, document_id, place, sentence);
CREATE INDEX facts_by_type ON facts (type, document_id, place, role, sentence);
CREATE INDEX reviews_by_curator ON reviews (curator, active, finished, document_id);
CREATE UNIQUE INDEX reviews_by_document ON reviews (document_id, curator);
CREATE INDEX ix_synonyms_document_id ON synonyms (document_id);
CREATE INDEX synonyms_by_name ON synonyms (name, other);
CREATE INDEX ix_tallies_document_id ON tallies (document_id);
CREATE INDEX steps_by_review ON steps (review_id, revision);
CREATE INDEX documents_by_origin ON documents (origin);
CREATE INDEX documents_by_pmid ON documents (pmid);
CREATE INDEX documents_by_pmcid ON documents (pmcid);
CREATE INDEX documents_by_doi ON documents (doi);
CREATE INDEX facts_by_identifier ON facts (identifier, document_id, place, type, role, sentence);
CREATE INDEX ix_evidence_document_id ON evidence (document_id);
CREATE INDEX evidence_by_statement ON evidence (statement, document_id, place, section, reviewed);
CREATE INDEX statements_by_subject ON statements (subject);
CREATE INDEX statements_by_object ON statements (object);
CREATE INDEX statements_by_aspect ON statements (aspect);
CREATE INDEX known_by_ends ON known (subject, object);
CREATE INDEX known_by_source ON known (source);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX assignments_by_curator ON assignments (curator, kind, document_id);
COMMIT;
