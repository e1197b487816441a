package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableAccessConfigTest {
    private static final String CONNECTION = """
            [connections.shop]
            url = "postgres://app@localhost/shop"
            env = "dev"
            access = ["read", "update", "call"]
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            table_access = { a = ['read', 'delete'] }  | lists delete, and access does not
            table_access = { a = ['update'] }          | must include "read"
            table_access = { a = [] }                  | close the table with deny_tables
            table_access = { a = ['read', 'call'] }    | about routines and not tables
            table_access = { a = ['read', 'write'] }   | "write" is not a permission. Use read, insert, update, delete, ddl, call or maintain.
            table_access = { a = 'read' }              | must be a list
            table_access = { sales.a = ['read'] }      | Put quotes around a name with a dot
            table_access = { 'a, b' = ['read'] }       | Give each name an entry of its own
            table_access = { '${T}' = ['read'] }       | variables are not expanded
            table_access = ['a']                       | table_access must be a table
            """)
    void aMistakeNamesItsLineAndItsFix(String line, String fix) {
        assertThat(new Home(folder).config(CONNECTION + line).mistake()).contains("config.toml:5: ", fix);
    }

    @Test
    void aScriptCouldGetPastIt() {
        Home home = new Home(folder).config(CONNECTION + "allow_scripts = true\ntable_access = { a = ['read'] }");

        assertThat(home.mistake()).contains("allow_scripts cannot stand beside", "table_access");
    }

    @Test
    void theReadOnlyOptionMakesNoEntryAMistake() {
        Home home = new Home(folder).config(CONNECTION + "table_access = { a = ['read', 'update'] }");

        ConnectionSpec spec = Home.load(new ConfigSource(null, null, home.environment(), true))
                .connections()
                .getFirst()
                .spec();

        assertThat(spec.access()).containsExactly(Permission.READ);
        assertThat(spec.tables().access().narrowsAnything()).isFalse();
    }
}
