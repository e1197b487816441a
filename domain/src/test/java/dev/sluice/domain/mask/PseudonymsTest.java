package dev.sluice.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PseudonymsTest {
    private static final Masking PERSONAL = new Masking(Glob.all(List.of("@personal")), List.of());
    private static final Value ANN = Value.of("ann@example.com");

    private final Pseudonyms pseudonyms = new Pseudonyms(new byte[32], "shop");

    /** People compare pseudonyms across releases. The value is from Python's hmac module. */
    @Test
    void aPseudonymNeverChanges() {
        assertThat(pseudonyms.of(ANN)).isEqualTo(Value.of("~hmh2tahtaecq"));
    }

    @Test
    void itDependsOnTheKeyTheConnectionAndTheValue() {
        assertThat(new Pseudonyms(new byte[] {1}, "shop").of(ANN)).isNotEqualTo(pseudonyms.of(ANN));
        assertThat(new Pseudonyms(new byte[32], "shop2").of(ANN)).isNotEqualTo(pseudonyms.of(ANN));
        Set<Value> many = IntStream.range(0, 10_000)
                .mapToObj(number -> pseudonyms.of(Value.of(number)))
                .collect(Collectors.toSet());
        assertThat(many).hasSize(10_000).contains(pseudonyms.of(Value.of("7 ")));
    }

    @Test
    void onlyAPseudonymIsTakenForOne() {
        assertThat(List.of("~0123456789ab", "Dear ~0123456789ab,", "{\"to\":\"~0123456789ab\"}"))
                .allMatch(Pseudonyms::occurIn);
        assertThat(List.of("~", "~/notes", "http://x/~0123456789ab", "~0123456789abc", "~approximately"))
                .noneMatch(Pseudonyms::occurIn);
    }

    @Test
    void thePresetCoversPersonalNamesAndNoOthers() {
        assertThat("""
                        email emails workEmail useremail email_address email_addresses unconfirmed_email email_normalized
                        phone home_phone phone_number phone_e164 mobile tel address address2 address_line_1 billing_address
                        street birth_date dateOfBirth dob ip last_sign_in_ip ip_address ipv4 remote_addr tax_id vat_number
                        iban account_number routing_number first_name lastname full_name customer_name cardholder_name""".split("\\s")).allMatch(PERSONAL::mayMask).allMatch(PERSONAL::mayMaskInAnyCase);
        assertThat("""
                        name file_name table_name user_name email_subject email_count email_verified_at send_email is_mobile
                        address_id mac_address voicemail microphone zip tip membership city tax tax_rate account_id hotel""".split("\\s")).noneMatch(PERSONAL::mayMask);
        assertThat(PERSONAL.masks(null, new Column("email", Column.Kind.BOOLEAN)))
                .isFalse();
        assertThat(PERSONAL.masks(null, new Column("birth_date", Column.Kind.TEMPORAL)))
                .isTrue();
    }

    @Test
    void aNameIsPersonalInATableOfPeople() {
        Column name = new Column("name", Column.Kind.TEXT);
        assertThat(List.of("users", "auth_user", "Customers", "people", "app:user:7"))
                .allMatch(table -> PERSONAL.masks(TableName.of(table), name));
        assertThat(List.of("products", "user_roles", "customer_groups"))
                .noneMatch(table -> PERSONAL.masks(TableName.of(table), name));
    }

    @Test
    void aMaskBeatsAPseudonym() {
        List<Glob> strict = Glob.all(List.of("phone"));
        Masking masking = new Masking(Glob.all(List.of("phone", "@personal", "ssn")), List.of(), strict, List.of());
        assertThat(List.of("email", "phone", "ssn", "city"))
                .filteredOn(key -> masking.pseudonymizesKey(null, key, new Column(key, Column.Kind.TEXT)))
                .containsExactly("email");
    }
}
