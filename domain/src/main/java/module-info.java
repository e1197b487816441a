/** What may be done, decided without I/O, environment or clock. */
module dev.sluice.domain {
    requires static transitive org.jspecify;

    exports dev.sluice.domain.advice;
    exports dev.sluice.domain.connection;
    exports dev.sluice.domain.document.mongo;
    exports dev.sluice.domain.document.search;
    exports dev.sluice.domain.failure;
    exports dev.sluice.domain.guard;
    exports dev.sluice.domain.identity;
    exports dev.sluice.domain.mask;
    exports dev.sluice.domain.name;
    exports dev.sluice.domain.redis;
    exports dev.sluice.domain.rule;
    exports dev.sluice.domain.secret;
    exports dev.sluice.domain.sql;
    exports dev.sluice.domain.sql.derived;
    exports dev.sluice.domain.sql.dialect;
    exports dev.sluice.domain.sql.dialect.db2;
    exports dev.sluice.domain.sql.dialect.mysql;
    exports dev.sluice.domain.sql.dialect.postgres;
    exports dev.sluice.domain.sql.dialect.sqlite;
    exports dev.sluice.domain.sql.lex;
    exports dev.sluice.domain.value;
}
