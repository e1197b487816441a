/** db_schema, the hints in errors and doctor's view of accounts, through the built command on real SQL engines. */
@NullMarked
package dev.sluice.it.schema;

import org.jspecify.annotations.NullMarked;
