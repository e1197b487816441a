package dev.sluice.domain.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.identity.Identity.Source;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AudienceTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # entry,         plain entries are, who asks, their name, matches
            ana,             TOKEN,    TOKEN,    ana,       true
            ana,             TOKEN,    TOKEN,    Ana,       false
            ana,             PROVIDER, PROVIDER, ana,       true
            ana,             PROVIDER, TOKEN,    ana,       false
            group:dba,       TOKEN,    TOKEN,    ana,       true
            group:dba,       PROVIDER, PROVIDER, ana,       true
            group:dba,       PROVIDER, TOKEN,    ana,       false
            group:ops,       PROVIDER, PROVIDER, group:ops, false
            dba,             PROVIDER, PROVIDER, ana,       false
            token:ana,       PROVIDER, TOKEN,    ana,       true
            token:ana,       PROVIDER, PROVIDER, ana,       false
            token:ana,       PROVIDER, PROVIDER, token:ana, false
            token:group:dba, PROVIDER, TOKEN,    ana,       true
            token:group:dba, PROVIDER, PROVIDER, ana,       false
            """)
    void anEntryMatchesOneSourceOnly(String entry, Source plain, Source source, String name, boolean matches) {
        assertThat(People.of(List.of(entry), plain).include(dba(source, name))).isEqualTo(matches);
    }

    @Test
    void noTwoPeopleShareAnOwner() {
        assertThat(List.of(
                        Identity.local("ana"),
                        dba(Source.TOKEN, "ana"),
                        dba(Source.PROVIDER, "ana"),
                        dba(Source.PROVIDER, ""),
                        dba(Source.PROVIDER, "token:ana"),
                        dba(Source.PROVIDER, "login:token:ana")))
                .extracting(Identity::owner)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # author,      approver, their name,    may decide
            ana,           PROVIDER, ben,           true
            ana,           PROVIDER, ana,           false
            ana,           TOKEN,    ana,           false
            token:ana,     TOKEN,    ben,           true
            token:ana,     TOKEN,    Ana,           false
            token:Ana,     PROVIDER, ana@a.example, false
            ana@b.example, PROVIDER, ana@a.example, true
            '',            PROVIDER, ben,           false
            token:ana,     LOCAL,    root,          false
            '',            LOCAL,    root,          true
            """)
    void anApproverIsNeverTheAuthor(String author, Source source, String name, boolean mayDecide) {
        People approvers = People.of(List.of("group:dba", "token:group:dba"), Source.PROVIDER);

        assertThat(new Audience(People.NOBODY, approvers).letsDecide(dba(source, name), author))
                .isEqualTo(mayDecide);
    }

    @Test
    void withoutApproversOnlyTheAuthorDecidesWhileTheyAreLetIn() {
        Audience audience = new Audience(People.of(List.of("group:dba", "token:ana"), Source.PROVIDER), People.NOBODY);

        assertThat(audience.letsDecide(dba(Source.PROVIDER, "ana"), "ana")).isTrue();
        assertThat(audience.letsDecide(dba(Source.PROVIDER, "ben"), "ana")).isFalse();
        assertThat(audience.letsDecide(dba(Source.TOKEN, "ana"), "ana")).isFalse();
        assertThat(Audience.NOBODY.letsDecide(dba(Source.PROVIDER, "ana"), "ana"))
                .isFalse();
    }

    private static Identity dba(Source source, String name) {
        return new Identity(name, Set.of("dba"), source);
    }
}
