package dev.fleetwarden.pki;

import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** Between X.500 names and the user and groups that Kubernetes reads from them. */
public final class Subjects {
  private Subjects() {}

  // Typed values: given plain strings, the builder reads a leading '#' as hexadecimal.
  public static X500Name name(String commonName, List<String> organizations) {
    var builder = new X500NameBuilder();
    organizations.forEach(group -> builder.addRDN(BCStyle.O, new DERUTF8String(group)));
    return builder.addRDN(BCStyle.CN, new DERUTF8String(commonName)).build();
  }

  /** Every value of one attribute, those that share a set included: Go writes organisations so. */
  public static List<String> values(X500Name name, ASN1ObjectIdentifier type) {
    return Arrays.stream(name.getRDNs())
        .flatMap(set -> Arrays.stream(set.getTypesAndValues()))
        .filter(attribute -> attribute.getType().equals(type))
        .map(
            attribute ->
                attribute.getValue() instanceof ASN1String text
                    ? text.getString()
                    : attribute.getValue().toString())
        .toList();
  }
}
