package dev.sluice.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.value.TestJson;
import dev.sluice.domain.value.Value;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyValueShapeTest {
    private final KeyMask keys = new KeyMask(Masking.BUILT_IN, null, TestJson.JSON, _ -> {});

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            option_id option_name autoload option_value | option_name
            umeta_id user_id meta_key meta_value | meta_key
            id var thing_type value | var
            config_id scope path value | path
            property prop_key old_value | prop_key
            name key value | key
            SettingName SettingValue | SettingName
            field oldvalue | field
            flag_name flag_value | flag_name
            name market_value | none
            name interval | none
            title value | none
            """)
    void theLastColumnHasThisKey(String names, String key) {
        List<Column> columns = Stream.of(names.split(" "))
                .map(name -> new Column(name, Column.Kind.TEXT))
                .toList();

        assertThat(KeyValueShape.keyOf(columns, columns.getLast()).orElse("none"))
                .isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource({
        "mailserver_pass, true",
        "session_tokens, true",
        "logged_in_salt, true",
        "payment/stripe/api_key, true",
        "mail.pw, true",
        "pass, true",
        "siteurl, false",
        "boarding_pass, false",
        "password_min_length, false",
        "Forgot password, false"
    })
    void aKeyNamesASecret(String key, boolean secret) {
        assertThat(KeyValueShape.namesSecret(key, Masking.BUILT_IN)).isEqualTo(secret);
    }

    @ParameterizedTest
    @CsvSource({"SMTP_Password, ***", "apiKey, ***", "Site_Name, kept", "k7OtpX9qLm2ZtRw4b, kept"})
    void aDocumentsIdCanBeItsKey(String id, String shown) {
        Value.Field key = new Value.Field("_id", Value.of(id));

        assertThat(keys.apply(new Value.Obj(List.of(key, new Value.Field("value", Value.of("kept"))))))
                .isEqualTo(new Value.Obj(List.of(key, new Value.Field("value", Value.of(shown)))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "open"   | "***"
            "123456" | "***"
            true     | true
            1234567  | 1234567
            "true"   | "true"
            "12"     | "12"
            ""       | ""
            """)
    void aBarePassIsMaskedUnlessItIsAFlagOrACount(String stored, String shown) {
        for (String form : List.of("{\"auth\":{\"user\":\"ann\",\"pass\":#}}", "{\"name\":\"PASS\",\"value\":#}")) {
            Value value = TestJson.JSON.parse(form.replace("#", stored));
            Masking opened = new Masking(List.of(), List.of(new Glob("pass")));

            assertThat(keys.apply(value)).isEqualTo(TestJson.JSON.parse(form.replace("#", shown)));
            assertThat(new KeyMask(opened, null, TestJson.JSON, _ -> {}).apply(value))
                    .isEqualTo(value);
        }
    }

    @Test
    void binaryJsonThatWasCutStillHidesItsSecret() {
        // {"pwd":"abcdef"}, less its last three bytes
        Value blob = Value.binary(HexFormat.of().parseHex("bc3770776467616263"));

        assertThat(keys.apply(blob)).isEqualTo(Value.of("{\"pwd\":\"***\"}"));
    }

    @Test
    void otherBinaryDataStaysAsItIs() {
        Random random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            byte[] bytes = new byte[1 + random.nextInt(40)];
            random.nextBytes(bytes);
            bytes[0] = (byte) ((bytes[0] & 0xF0) | 12);
            Value blob = Value.binary(bytes);

            assertThat(keys.apply(blob)).isEqualTo(blob);
        }
    }
}
