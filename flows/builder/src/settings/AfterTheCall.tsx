import { Fields } from "../controls/Fields";
import { Section } from "../controls/layout";
import { ModelForm } from "../controls/ModelForm";

export const AfterTheCall = () => (
  <Section title="After the call">
    <p className="cp-quiet">Every real call gets a summary once it is over.</p>
    <Fields
      at={["after_call", "fields"]}
      label="Also read from the transcript"
      about="Such as how the caller felt. These show in the call list, reports and results."
    />
    <ModelForm
      at={["after_call", "model"]}
      job="reply"
      label="The model that reads it"
      usual="The reply model's"
    />
  </Section>
);
