package dev.sluice.domain.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MaskingTest {
    private static final TableName CUSTOMERS = new TableName("shop", "customers");

    static Stream<String[]> names() throws IOException {
        try (InputStream in = MaskingTest.class.getResourceAsStream("names.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" "))
                    .flatMap(words -> Stream.of(words).skip(2).map(name -> new String[] {name, words[1], words[0]}));
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void builtInNames(String name, Column.Kind kind, String verdict) {
        assertThat(BuiltInNames.matches(name, kind) ? "masked" : "open").isEqualTo(verdict);
    }

    @Test
    void anEntryHoldsForItsTableWhateverTheType() {
        Masking masking = masking(List.of("customers.birth*"), List.of());
        Column birthDate = new Column("Birth_Date", Column.Kind.TEMPORAL);
        assertThat(masking.masks(CUSTOMERS, birthDate)).isTrue();
        assertThat(masking.masks(TableName.of("pets"), birthDate)).isFalse();
        assertThat(masking.masks(null, birthDate)).isTrue();
    }

    @Test
    void unmaskExemptsWholeNamesInItsTableOnly() {
        Masking masking = masking(List.of(), List.of("customers.token"));
        assertThat(masking.masks(CUSTOMERS, text("token"))).isFalse();
        assertThat(masking.masks(CUSTOMERS, text("api_token"))).isTrue();
        assertThat(masking.masks(TableName.of("staff"), text("token"))).isTrue();
        assertThat(masking.masks(null, text("token"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            salary       | salary base_salary annualSalary annualsalary SALARY_2024 salaries | sal salaryman
            birth_date   | birthDate birthdate user_birth_dates                              | birth_place date
            phone        | phones home-phone phoneNumber                                     | microphone
            line2        | LINE2                                                             | line1
            customers.id | id                                                                | user_id
            """)
    void onlyAPlainNameMatchesBySegment(String entry, String masked, String open) {
        Masking masking = masking(List.of(entry), List.of());
        assertThat(masked.split(" "))
                .allMatch(name -> masking.masks(CUSTOMERS, text(name)))
                .allMatch(masking::mayMask)
                .allMatch(name -> masking.mayMaskInAnyCase(name.toLowerCase(Locale.ROOT)));
        assertThat(open.split(" ")).noneMatch(name -> masking.masks(CUSTOMERS, text(name)));
    }

    @Test
    void unmaskNeverMatchesBySegment() {
        Masking masking = masking(List.of("salary"), List.of("token", "salary_band"));
        assertThat(Stream.of("token", "api_token", "salary_band", "salary_band_top"))
                .filteredOn(masking::mayMask)
                .containsExactly("api_token", "salary_band_top");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api_keys        | id name key value     | key value
            authtoken_token | key user_id           | key
            refresh_tokens  | id token parent       | token parent
            Password        | hash userId           | hash
            settings        | key value             | ''
            design_tokens   | key value             | ''
            sessions        | id user_id payload    | id payload
            session         | sid sess expire       | sid sess
            sessions        | id title room         | ''
            chat_sessions   | id data               | ''
            """)
    void someTablesHoldCredentialsUnderOrdinaryNames(String name, String names, String masked) {
        TableName table = TableName.of(name);
        List<Column> columns =
                Stream.of(names.split(" ")).map(MaskingTest::text).toList();
        assertThat(columns.stream()
                        .filter(column -> Masking.BUILT_IN.masks(table, columns, column))
                        .map(Column::name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(masked);
        assertThat(columns)
                .noneMatch(column -> masking(List.of(), List.of(name + ".*")).masks(table, columns, column));
    }

    @Test
    void aStarTurnsMaskingOff() {
        assertThat(masking(List.of("salary"), List.of("*")).mayMask("salary")).isFalse();
    }

    @Test
    void aKeyMatchesByItsPath() {
        Masking masking = masking(List.of("customers.home.street"), List.of());
        assertThat(masking.masksKey(CUSTOMERS, "home.street", text("street"))).isTrue();
        assertThat(masking.masksKey(CUSTOMERS, "work.street", text("street"))).isFalse();
    }

    @Test
    void unmaskingAKeyDoesNotUnmaskWhatIsUnderIt() {
        assertThat(masking(List.of(), List.of("share_*")).masksKey(CUSTOMERS, "share_x.password", text("password")))
                .isTrue();
    }

    private static Masking masking(List<String> mask, List<String> unmask) {
        return new Masking(Glob.all(mask), Glob.all(unmask));
    }

    private static Column text(String name) {
        return new Column(name, Column.Kind.TEXT);
    }
}
