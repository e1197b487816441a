package dev.sluice.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            note      | plain;words;more;postgres://app:hunter22@db/x | KNOWN_SECRET
            number    | 4111 1111 1111 1111;5500005555555559          | CARD_NUMBER
            number    | 4111111111111112                              |
            account   | DE89 3704 0044 0532 0130 00                   | BANK_ACCOUNT
            code      | q7Lm2XpR9vKd4TzB8wYn                          | RANDOM_TOKEN
            public_id | q7Lm2XpR9vKd4TzB8wYn                          |
            code      | 3f2504e0-4f89-41d3-9a0c-0305e82c3301          |
            code      | 9e11a9f5815171e2180b8e56c990d183c23dcf6c      |
            class     | AbstractSingletonProxyFactoryBean             |
            ref       | 123-45-6789                                   | SOCIAL_SECURITY_NUMBER
            reach     | ann@example.org;;none                         | EMAIL
            body      | ann@example.org;hello;thanks                  |
            origin    | 10.1.2.3;2001:db8::1                          | IP_ADDRESS
            opens     | 09:30:00                                      |
            line      | +47 22 12 34 56;(555) 010-9999                | PHONE
            day       | 2026-01-04;1767225600                         |
            """)
    void aColumnHasTheLookOfMostOfItsValues(String column, String values, Look expected) {
        assertThat(Look.of(column, List.of(values.split(";", -1))).orElse(null)).isEqualTo(expected);
    }
}
